// How the score follows each number, as small plots on one scale.
import type { VNode } from "preact";
import type { Model, Solution } from "../../../lib/client/index.ts";
import { toWords } from "../text/names.ts";
import { type Attribute, formatValue } from "../text/values.ts";
import { useFirst } from "../ui/show-all.tsx";
import { Plot } from "./plot.tsx";
import { bandAround, lineThrough, type Point, type Span, scaleOf } from "./scale.ts";
import { clip } from "./words.ts";

const SHOWN = 6;
const HEIGHT = 150;
const MARGIN = { top: 40, bottom: 22, side: 5 };
const NARROWEST = 120;
const GAP = 20;
/** Bold letters are wider. */
const BOLD_ROOM = 0.88;
/** Of a curve's width. Its ends may have been rounded on their way. */
const SLACK = 1e-6;

export interface Curve {
  readonly attribute: Attribute;
  /** Centred on zero, since only differences in score mean anything. */
  readonly points: readonly Point[];
  readonly ideal?: number;
}

type Learned = Pick<Solution, "curves" | "curveRange" | "ideal" | "importance">;

/** Of many, the most important come first. Each is cut to the values that the items have. */
export function curvesOf(
  model: Model,
  learned: Learned,
  context?: Record<string, string>,
): Curve[] {
  const curves = model.attributes.flatMap((attribute): Curve[] => {
    const { name, by } = attribute;
    const own = <T,>(all: object = {}): T | undefined => {
      const entry = Object.hasOwn(all, name) ? all[name as never] : undefined;
      return by ? entry?.[context?.[by] ?? ""] : entry;
    };
    const [served, band] = [own<number[][]>(learned.curves), own<number[][]>(learned.curveRange)];
    if (!served || attribute.type !== "number") return [];
    const values = model.scales?.attributes[name]?.quantiles ?? attribute.range ?? [];
    const [least, most] = [values[0] ?? -Infinity, Number(values.at(-1) ?? Infinity)];
    const slack = SLACK * (most - least);
    const inside = served
      .map(([x, y], at) => ({ x, y, low: band?.[at][1] ?? y, high: band?.[at][2] ?? y }))
      .filter(({ x }) => x >= least - slack && x <= most + slack);
    if (inside.length < 2) return [];
    const middle =
      (Math.min(...inside.map(({ low }) => low)) + Math.max(...inside.map(({ high }) => high))) / 2;
    const points = inside.map(({ x, y, low, high }) => ({
      x,
      y: y - middle,
      low: low - middle,
      high: high - middle,
    }));
    return [{ attribute, points, ideal: own<number>(learned.ideal) }];
  });
  const weight = ({ attribute }: Curve): number => learned.importance[attribute.name];
  return curves.length <= SHOWN
    ? curves
    : curves.sort((left, right) => weight(right) - weight(left));
}

function endsOf({ points }: Curve): Span {
  return [points[0].x, points[points.length - 1].x];
}

/** A curve's points need not be values that anyone could set. */
function formatRoughly(value: number, curve: Curve): string {
  const { attribute } = curve;
  const [low, high] = endsOf(curve);
  const stated = attribute.type === "number" ? attribute.step : undefined;
  const step = stated ?? 10 ** Math.floor(Math.log10((high - low) / 10));
  const origin = stated ? low : 0;
  return formatValue(origin + Math.round((value - origin) / step) * step, attribute);
}

function summaryOf(curve: Curve): string {
  const { points, ideal, attribute } = curve;
  if (ideal !== undefined) return `Sweet spot ${formatRoughly(ideal, curve)}`;
  const rise = points[points.length - 1].y - points[0].y;
  const lean = attribute.better ? attribute.better === "higher" : rise > 0;
  return !attribute.better && rise === 0
    ? "No lean yet"
    : lean
      ? "More is better"
      : "Less is better";
}

function CurvePlot({ curve, reach, width }: { curve: Curve; reach: number; width: number }): VNode {
  const { attribute, points, ideal } = curve;
  const ends = endsOf(curve);
  const toX = scaleOf(ends, [MARGIN.side, width - MARGIN.side]);
  const floor = HEIGHT - MARGIN.bottom;
  const toY = scaleOf([-reach, reach], [floor - 4, MARGIN.top]);
  const peak = points.find(({ x }) => x === ideal);
  const format = (value: number): string => clip(formatRoughly(value, curve), width / 2);
  return (
    <>
      <text class="strong" y={13}>
        {clip(toWords(attribute.name), BOLD_ROOM * width)}
      </text>
      <text class={peak ? "tinted" : undefined} y={30}>
        {clip(summaryOf(curve), width + GAP / 2)}
      </text>
      <line class="rule" x2={width} y1={floor} y2={floor} />
      <polygon class="band" points={bandAround(points, toX, toY)} />
      <polyline class="line" points={lineThrough(points, toX, toY)} />
      {peak && (
        <>
          <line class="guide" x1={toX(peak.x)} x2={toX(peak.x)} y1={toY(peak.y)} y2={floor} />
          <circle class="dot" cx={toX(peak.x)} cy={toY(peak.y)} r={4} />
        </>
      )}
      <text y={HEIGHT - 6}>{format(ends[0])}</text>
      <text x={width} y={HEIGHT - 6} text-anchor="end">
        {format(ends[1])}
      </text>
    </>
  );
}

export function Curves({ curves }: { curves: readonly Curve[] }): VNode {
  const [shown, showAll] = useFirst(curves, SHOWN);
  const reach = Math.max(...curves.flatMap(({ points }) => points.map(({ high = 0 }) => high)));
  function draw(width: number): [number, VNode[]] {
    const fitting = Math.max(1, Math.floor((width + GAP) / (NARROWEST + GAP)));
    // Rows of equal length, or as near as can be.
    const rows = Math.ceil(shown.length / fitting);
    const columns = Math.min(fitting, Math.max(2, Math.ceil(shown.length / rows)));
    const pitch = (width + GAP) / columns;
    const plots = shown.map((curve, at) => (
      <g
        key={curve.attribute.name}
        class="curve"
        transform={`translate(${(at % columns) * pitch} ${Math.floor(at / columns) * (HEIGHT + GAP)})`}
      >
        <CurvePlot curve={curve} reach={reach || 1} width={pitch - GAP} />
      </g>
    ));
    return [rows * (HEIGHT + GAP) - GAP, plots];
  }
  const said = shown.map((curve) => `${toWords(curve.attribute.name)}: ${summaryOf(curve)}.`);
  return (
    <>
      <Plot label={said.join(" ")} draw={draw} />
      {showAll}
    </>
  );
}

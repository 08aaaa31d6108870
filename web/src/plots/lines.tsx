import type { VNode } from "preact";
import { formatPercent } from "../text/numbers.ts";
import { Plot } from "./plot.tsx";
import { bandAround, lineThrough, type Point, type Span, scaleOf, ticksOver } from "./scale.ts";
import { widthOf } from "./words.ts";

const HEIGHT = 280;
const MARGIN = { top: 36, right: 18, bottom: 44, left: 42 };
const PIXELS_A_TICK = 70;

export interface Series {
  readonly label: string;
  /** A class of `.plot`, which gives its colour. */
  readonly series: "personal" | "population" | "chance";
  readonly points: readonly Point[];
}

interface Props {
  /** Their heights are shares. */
  readonly lines: readonly Series[];
  readonly across: string;
  readonly format: (x: number) => string;
  /** Whether only whole numbers make sense across. */
  readonly isCount?: boolean;
}

function spanOf(values: number[]): Span {
  return [Math.min(...values), Math.max(...values)];
}

function LineShapes({ lines, across, format, isCount, width }: Props & { width: number }): VNode {
  const all = lines.flatMap(({ points }) => points);
  const span = spanOf(all.map(({ x }) => x));
  const levels = ticksOver(spanOf(all.flatMap(({ y, low = y, high = y }) => [low, high])), 5);
  const [right, floor] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const stops = ticksOver(span, width / PIXELS_A_TICK).filter(
    (x) => x >= span[0] && x <= span[1] && (!isCount || Number.isInteger(x)),
  );
  const toX = scaleOf(span, [MARGIN.left + 8, right]);
  const toY = scaleOf(spanOf(levels), [floor, MARGIN.top]);
  const keyAt = (at: number): number =>
    lines.slice(0, at).reduce((sum, { label }) => sum + widthOf(label) + 34, 0);
  return (
    <>
      {levels.map((level) => (
        <g key={level} transform={`translate(0 ${toY(level)})`}>
          <line class="rule" x1={MARGIN.left} x2={width} />
          <text x={MARGIN.left - 7} y={4} text-anchor="end">
            {formatPercent(level)}
          </text>
        </g>
      ))}
      {stops.map((x) => (
        <text key={x} x={toX(x)} y={floor + 18} text-anchor="middle">
          {format(x)}
        </text>
      ))}
      <text x={(MARGIN.left + right) / 2} y={HEIGHT - 4} text-anchor="middle">
        {across}
      </text>
      {lines.map(({ label, series, points }, at) => (
        <g key={label} class={series}>
          <line class="line" x1={keyAt(at) + 1} x2={keyAt(at) + 15} y1={9} y2={9} />
          <text class="ink" x={keyAt(at) + 21} y={13}>
            {label}
          </text>
          <polygon class="band" points={bandAround(points, toX, toY)} />
          <polyline class="line" points={lineThrough(points, toX, toY)} />
          {series !== "chance" &&
            points.map(({ x, y }) => (
              <circle key={x} class="dot" cx={toX(x)} cy={toY(y)} r={4}>
                <title>{`${label} at ${format(x)}: ${formatPercent(y)}`}</title>
              </circle>
            ))}
        </g>
      ))}
    </>
  );
}

export function Lines(props: Props): VNode {
  const said = props.lines.map(({ label, points }) => {
    const values = points.map(({ x, y }) => `${formatPercent(y)} at ${props.format(x)}`);
    return `${label}: ${values.join(", ")}.`;
  });
  return (
    <Plot
      label={`${props.across}. ${said.join(" ")}`}
      draw={(width) => [HEIGHT, <LineShapes key="lines" {...props} width={width} />]}
    />
  );
}

import type { VNode } from "preact";
import { toWords } from "../text/names.ts";
import { Plot } from "./plot.tsx";
import { scaleOf } from "./scale.ts";
import { clip, widthOf } from "./words.ts";

const ROW = 34;
const THICKNESS = 18;
/** Beside the longest bar, for its figure. */
const FIGURE = 46;

export interface Bar {
  readonly label: string;
  readonly value: number;
  readonly interval?: readonly number[];
  /** A class of `.plot`, which gives its colour. */
  readonly series?: string;
}

/** The most important first. */
export function importanceBars(importance: Readonly<Record<string, number>>): Bar[] {
  return Object.entries(importance)
    .map(([name, value]) => ({ label: toWords(name), value }))
    .sort((left, right) => right.value - left.value);
}

interface Props {
  readonly bars: readonly Bar[];
  readonly format: (value: number) => string;
  /** The end of the scale. By default, the longest bar's. */
  readonly most?: number;
}

export function BarShapes({ bars, format, most, width }: Props & { width: number }): VNode {
  const reachOf = ({ value, interval }: Bar): number => Math.max(value, interval?.[1] ?? 0);
  const left = Math.min(0.4 * width, 12 + Math.max(...bars.map(({ label }) => widthOf(label))));
  const toX = scaleOf([0, most ?? Math.max(...bars.map(reachOf))], [left, width - FIGURE]);
  return (
    <>
      {bars.map((bar, row) => {
        const [low, high] = bar.interval?.map(toX) ?? [];
        return (
          <g key={bar.label} class={bar.series} transform={`translate(0 ${(row + 0.5) * ROW})`}>
            <text class="ink" y={4}>
              {clip(bar.label, left - 6)}
            </text>
            <rect
              class="solid"
              x={left}
              y={-THICKNESS / 2}
              width={Math.max(1, toX(bar.value) - left)}
              height={THICKNESS}
              rx={4}
            />
            {high > low && <path class="whisker" d={`M${low} -4v8m0-4H${high}m0-4v8`} />}
            <text class="strong" x={toX(reachOf(bar)) + 7} y={4}>
              {format(bar.value)}
            </text>
          </g>
        );
      })}
    </>
  );
}

export function heightOfBars(count: number): number {
  return count * ROW;
}

export function Bars(props: Props): VNode {
  const { bars, format } = props;
  return (
    <Plot
      label={bars.map(({ label, value }) => `${label} ${format(value)}`).join(", ")}
      draw={(width) => [
        heightOfBars(bars.length),
        <BarShapes key="bars" {...props} width={width} />,
      ]}
    />
  );
}

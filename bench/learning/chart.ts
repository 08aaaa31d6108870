import { writeFileSync } from "node:fs";
import { parse, View } from "vega";
import { compile } from "vega-lite";
import { mean, standardError } from "../report.ts";

export interface Point {
  readonly panel: string;
  readonly series: string;
  readonly x: number;
  readonly y: number;
  readonly error: number;
}

export interface Axes {
  readonly x: string;
  readonly y: string;
  readonly logX?: boolean;
}

/** From runs that each give a value at x = 0, 1, 2, and so on. */
export function toPoints(
  panel: string,
  series: string,
  runs: readonly (readonly number[])[],
): Point[] {
  return runs[0].map((_, x) => {
    const values = runs.map((run) => run[x]);
    return { panel, series, x, y: mean(values), error: standardError(values) };
  });
}

/** The x at which a curve first comes down to `level`, or undefined if it never does. */
export function crossing(curve: readonly Point[], level: number): number | undefined {
  const index = curve.findIndex(({ y }) => y <= level);
  if (index <= 0) return curve[index]?.x;
  const [before, after] = [curve[index - 1], curve[index]];
  return before.x + (before.y - level) / (before.y - after.y);
}

/** Lower values rest on a user or two, and are drawn here. */
const FLOOR = 0.001;

/** Lines on a logarithmic y axis, each in a band of one standard error. */
export async function writeChart(
  file: string,
  axes: Axes,
  points: readonly Point[],
): Promise<void> {
  const values = points.map((point) => ({
    ...point,
    y: Math.max(point.y, FLOOR),
    low: Math.max(point.y - point.error, FLOOR),
    high: Math.max(point.y + point.error, FLOOR),
  }));
  const y = { type: "quantitative", title: axes.y, scale: { type: "log", nice: false } } as const;
  const { spec } = compile({
    data: { values },
    facet: { field: "panel", title: null, sort: [...new Set(points.map(({ panel }) => panel))] },
    columns: 3,
    resolve: { scale: { y: "independent" } },
    config: {
      legend: { orient: "top", columns: 3, labelLimit: 300, symbolOpacity: 1 },
      axis: { gridColor: "#eee" },
    },
    spec: {
      width: 240,
      height: 170,
      encoding: {
        x: {
          field: "x",
          type: "quantitative",
          title: axes.x,
          scale: { type: axes.logX ? "log" : "linear" },
        },
        color: { field: "series", title: null, sort: null },
      },
      layer: [
        {
          mark: { type: "area", opacity: 0.15 },
          encoding: { y: { ...y, field: "low" }, y2: { field: "high" } },
        },
        { mark: { type: "line", strokeWidth: 1.5 }, encoding: { y: { ...y, field: "y" } } },
      ],
    },
  });
  const svg = await new View(parse(spec), { renderer: "none" }).toSVG();
  writeFileSync(file, svg.replace(/(\d\.\d)\d+(?=[LZ,])/g, "$1"));
}

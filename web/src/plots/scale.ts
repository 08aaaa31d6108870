export type Span = readonly [low: number, high: number];

/** From a span of values to a span of pixels. */
export function scaleOf([low, high]: Span, [start, end]: Span): (value: number) => number {
  return (value) =>
    Math.round(10 * (start + ((value - low) / (high - low || 1)) * (end - start))) / 10;
}

/** Round values that cover the span, about `count` steps apart. */
export function ticksOver([low, high]: Span, count: number): number[] {
  const rough = (high - low || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const length = Math.max(2, Math.ceil(high / step) - first + 1);
  return Array.from({ length }, (_, at) => Number(((first + at) * step).toPrecision(12)));
}

export interface Point {
  readonly x: number;
  readonly y: number;
  readonly low?: number;
  readonly high?: number;
}

type ToPixel = (value: number) => number;

export function lineThrough(points: readonly Point[], toX: ToPixel, toY: ToPixel): string {
  return points.map(({ x, y }) => `${toX(x)},${toY(y)}`).join(" ");
}

export function bandAround(points: readonly Point[], toX: ToPixel, toY: ToPixel): string {
  const upper = points.map(({ x, y, high = y }) => ({ x, y: high }));
  const lower = points.map(({ x, y, low = y }) => ({ x, y: low }));
  return lineThrough([...upper, ...lower.reverse()], toX, toY);
}

import type { Vector } from "../math/vector.ts";
import { correlationMatrix } from "./correlation.ts";
import { swapDistanceMatrix } from "./swap-distance/matrix.ts";

export const TRADEOFF_METHODS = ["correlation", "swap-distance"] as const;
type TradeoffMethod = (typeof TRADEOFF_METHODS)[number];

/**
 * The paper's R, with entries in [-1, 1]. A column holds one attribute of every item, with its
 * better end up and NaN where it is unknown. `swap-distance` needs it scaled to about [0, 1].
 */
export function tradeoffMatrix(method: TradeoffMethod, columns: readonly Vector[]): number[][] {
  return method === "correlation" ? correlationMatrix(columns) : swapDistanceMatrix(columns);
}

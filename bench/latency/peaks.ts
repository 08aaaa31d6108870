import type { Operation } from "./operations.ts";
import type { World } from "./world.ts";
export async function measurePeaks(_w: World, _o: readonly Operation[]) {
  return new Map<Operation, number[]>();
}

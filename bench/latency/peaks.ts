import { startMeter } from "../memory/meter.ts";
import type { Operation } from "./operations.ts";
import type { World } from "./world.ts";

/** Each operation's peak megabytes, warm and then with nothing in memory, in a service of its own. */
export async function measurePeaks(
  world: World,
  operations: readonly Operation[],
): Promise<Map<Operation, number[]>> {
  const { send, measure, forget, stop } = await startMeter();
  const peaks = new Map<Operation, number[]>();
  try {
    await world.install(send);
    for (const operation of operations) {
      const round = operation.round(world, await world.addUser(send, operation.learner));
      const warm = await measure(() => send(...round.http()));
      await forget();
      const cold = await measure(() => send(...round.http()));
      peaks.set(operation, [warm.megabytes, cold.megabytes]);
    }
  } finally {
    await stop();
  }
  return peaks;
}

// A monthly cap over several databases, each of which counts only its own answers exactly.
import { sum } from "../../math/vector.ts";
import { createCache } from "../cache.ts";
import type { Connection } from "../connection.ts";
import type { Cluster } from "./cluster.ts";
import type { Placement } from "./placement.ts";

/** This far from its cap, a project is taken not to reach it while a reading lasts. */
const FAR_FROM_CAP = 100_000;
const READING_MILLISECONDS = 10_000;
const BYTES_PER_READING = 512;

/** By the project and the day. */
const readings = createCache<{ takenAt: number; counts: number[] }>("usage");

/** What the other databases' `answers`, as `used` counts them, leave of the cap. With one database it costs no round trip. */
export async function allowanceAt(
  { cluster, placement, home }: { cluster: Cluster; placement: Placement; home: Connection },
  cap: number,
  used: string,
  values: { project: string; day: string },
): Promise<number> {
  if (placement.to === 1) return cap;
  const databases = cluster.first(placement.to);
  const key = values.project + values.day;
  let reading = readings.get(key);
  if (
    !reading ||
    Date.now() - reading.takenAt > READING_MILLISECONDS ||
    cap - sum(reading.counts) < FAR_FROM_CAP
  ) {
    cluster.catchUp();
    const results = await Promise.all(
      databases.map((each) => each.run<{ answers: number }>(used, values)),
    );
    const counts = results.map(([{ answers }]) => answers);
    reading = readings.set(key, { takenAt: Date.now(), counts }, BYTES_PER_READING);
  }
  return cap - sum(reading.counts.filter((_, position) => databases[position] !== home));
}

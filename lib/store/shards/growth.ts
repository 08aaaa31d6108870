// Spreading users over databases that were added. Every step can be repeated, stopped at any point,
// and run by two callers at once. A bucket goes through these, and loses nothing on the way:
//
//   target: incoming -> source: frozen -> copy -> target: live -> source: gone -> purge
//
// Its users can be read throughout, and written except while it is frozen.

import { z } from "zod";
import { Problem } from "../../problem.ts";
import type { Connection } from "../connection.ts";
import { copyPage, PURGE } from "./bucket-rows.ts";
import type { Cluster } from "./cluster.ts";
import { readSizes } from "./health.ts";
import { BUCKETS, bucketsToMove, homeAmong, type Placement, readPlacement } from "./placement.ts";
import { BUCKET_STATES, type buckets } from "./schema.ts";

/** Of an invocation's 1,000. Past the first no bucket is begun, so that few are left frozen. */
const TRIPS = { toBegin: 300, toFinish: 600 };

export const growthSchema = z
  .object({
    bound: z.int().describe("How many databases are bound."),
    inUse: z.int().describe("How many the users were last spread over in full."),
    bucketsLeft: z.int(),
    done: z.boolean(),
    sizes: z.array(z.object({ name: z.string(), bytes: z.int(), share: z.number() })),
  })
  .meta({ id: "Databases" });

export async function readGrowth(cluster: Cluster): Promise<z.infer<typeof growthSchema>> {
  const placement = await readPlacement(cluster);
  const bound = cluster.size;
  const plan = placement.from < placement.to ? placement : { ...placement, to: bound };
  const done = placement.from >= bound && placement.from === placement.to;
  const sizes = await readSizes(cluster);
  return { bound, inUse: placement.from, bucketsLeft: bucketsToMove(plan).length, done, sizes };
}

const CLAIM = [
  `insert or ignore into placement (id, position, from_count, to_count, cursor)
   select 0, :position, 1, 1, 0 where :position = 0 or not exists (select 1 from projects)`,
  "select position from placement",
];

/** One database under two names would have its buckets copied onto themselves, and then purged. */
async function checkDistinct(cluster: Cluster, count: number): Promise<void> {
  for (const [position, database] of cluster.first(count).entries()) {
    const [found] = await database.run<{ position: number }>(CLAIM, { position });
    if (found?.position === position) continue;
    const use = found ? `as ${cluster.at(found.position).name}` : "by another deployment";
    const detail = `The database bound as ${database.name} is in use ${use}. Bind a new one, and keep the others under their names.`;
    throw new Problem("conflict", detail);
  }
}

const ADVANCE = [
  `insert into buckets (bucket, growth, state) values (:bucket, :growth, :state)
   on conflict do update set growth = :growth, state = :state, copied = null
   where (growth, state) < (:growth, :state)`,
  "select * from buckets where bucket = :bucket",
];

/** False if the trips ran out first. */
async function moveBucket(
  cluster: Cluster,
  { from, to: growth }: Placement,
  bucket: number,
): Promise<boolean> {
  const source = cluster.at(homeAmong(from, bucket));
  const target = cluster.at(homeAmong(growth, bucket));
  const mark = (database: Connection, state: number) =>
    database.run<typeof buckets.$inferSelect>(ADVANCE, { bucket, growth, state });
  const [arrival] = await mark(target, BUCKET_STATES.incoming);
  if (arrival.growth === growth && arrival.state === BUCKET_STATES.incoming) {
    await mark(source, BUCKET_STATES.frozen);
    for (let copied = arrival.copied; ; ) {
      if (cluster.cost.trips >= TRIPS.toFinish) return false;
      copied = await copyPage(source, target, bucket, copied);
      if (copied === null) break;
    }
    await mark(target, BUCKET_STATES.live);
  }
  await mark(source, BUCKET_STATES.gone);
  return source.deleteAll(PURGE, { bucket }, TRIPS.toFinish);
}

/** Does a bounded share of the work of spreading users over every database that is bound. */
export async function grow(cluster: Cluster): Promise<void> {
  const { main } = cluster;
  const before = await readPlacement(cluster);
  const count = Math.max(before.to, Math.min(cluster.size, BUCKETS));
  if (before.from === count) return;
  await checkDistinct(cluster, count);
  await main.run(
    "update placement set to_count = max(to_count, :count) where from_count = to_count",
    { count },
  );
  const placement = await readPlacement(cluster);
  const update = (change: string, bucket?: number) =>
    main.run(`update placement set ${change} where from_count = :from and to_count = :to`, {
      ...placement,
      bucket,
    });
  for (const bucket of bucketsToMove(placement)) {
    if (cluster.cost.trips >= TRIPS.toBegin) return;
    if (!(await moveBucket(cluster, placement, bucket))) return;
    await update("cursor = max(cursor, :bucket + 1)", bucket);
  }
  await update("from_count = to_count, cursor = 0");
}

// Spreading users over databases that were added. Every step can be repeated, stopped at any point,
// and run by two callers at once. A bucket goes through these, and loses nothing on the way:
//
//   target: incoming -> source: frozen -> copy -> target: live -> source: gone -> purge
//
// Its users can be read throughout, and written except while it is frozen.

import { and, eq, lt } from "drizzle-orm";
import { z } from "zod";
import { Problem } from "../../problem.ts";
import type { Connection } from "../connection.ts";
import { statement } from "../statement.ts";
import { copyPage, purgePage } from "./bucket-rows.ts";
import type { Cluster } from "./cluster.ts";
import { readSizes } from "./health.ts";
import { BUCKETS, bucketsToMove, homeAmong, type Placement, readPlacement } from "./placement.ts";
import { BUCKET_STATES, placement as placementTable } from "./schema.ts";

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

const claim = statement<{ position: number }>(
  `insert or ignore into placement (id, position, from_count, to_count, cursor)
   select 0, :position, 1, 1, 0 where :position = 0 or not exists (select 1 from projects)`,
);
const selectPosition = statement<object, { position: number }>("select position from placement");

/** One database under two names would have its buckets copied onto themselves, and then purged. */
async function checkDistinct(cluster: Cluster, count: number): Promise<void> {
  for (const [position, database] of cluster.first(count).entries()) {
    const [[found]] = await database.run([claim({ position })], selectPosition({}));
    if (found?.position === position) continue;
    const use = found ? `as ${cluster.at(found.position).name}` : "by another deployment";
    const detail = `The database bound as ${database.name} is in use ${use}. Bind a new one, and keep the others under their names.`;
    throw new Problem("conflict", detail);
  }
}

interface BucketRow {
  readonly growth: number;
  readonly state: number;
  readonly copied: string | null;
}

const advance = statement<{ bucket: number; growth: number; state: number }>(
  `insert into buckets (bucket, growth, state) values (:bucket, :growth, :state)
   on conflict do update set growth = :growth, state = :state, copied = null
   where (growth, state) < (:growth, :state)`,
);
const selectBucket = statement<{ bucket: number }, BucketRow>(
  "select growth, state, copied from buckets where bucket = :bucket",
);

/** False if the trips ran out first. */
async function moveBucket(
  cluster: Cluster,
  { from, to: growth }: Placement,
  bucket: number,
): Promise<boolean> {
  const source = cluster.at(homeAmong(from, bucket));
  const target = cluster.at(homeAmong(growth, bucket));
  const mark = async (database: Connection, state: number): Promise<BucketRow> => {
    const [[row]] = await database.run(
      [advance({ bucket, growth, state })],
      selectBucket({ bucket }),
    );
    return row;
  };
  const arrival = await mark(target, BUCKET_STATES.incoming);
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
  while (await purgePage(source, bucket)) if (cluster.cost.trips >= TRIPS.toFinish) return false;
  return true;
}

/** Does a bounded share of the work of spreading users over every database that is bound. */
export async function grow(cluster: Cluster): Promise<void> {
  const { main } = cluster;
  const { from, to, cursor } = placementTable;
  const before = await readPlacement(cluster);
  const count = Math.max(before.to, Math.min(cluster.size, BUCKETS));
  if (before.from === count) return;
  await checkDistinct(cluster, count);
  await main
    .update(placementTable)
    .set({ to: count })
    .where(and(eq(from, to), lt(to, count)));
  const placement = await readPlacement(cluster);
  const isSameGrowth = and(eq(from, placement.from), eq(to, placement.to));
  for (const bucket of bucketsToMove(placement)) {
    if (cluster.cost.trips >= TRIPS.toBegin) return;
    if (!(await moveBucket(cluster, placement, bucket))) return;
    await main
      .update(placementTable)
      .set({ cursor: bucket + 1 })
      .where(and(isSameGrowth, lt(cursor, bucket + 1)));
  }
  await main.update(placementTable).set({ from: placement.to, cursor: 0 }).where(isSameGrowth);
}

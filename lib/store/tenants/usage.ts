// The meter. An answer is counted in the batch that stores it, and so in its user's database. The
// counts stay there when users move, and a project's usage is their sum over the databases.
import { sum } from "../../math/vector.ts";
import { createCache } from "../cache.ts";
import type { Connection } from "../connection.ts";
import type { Scope } from "../scope.ts";
import type { Cluster } from "../shards/cluster.ts";
import { userDatabases } from "../shards/placement.ts";
import { statement } from "../statement.ts";
import { refused } from "../users/guard.ts";
import { readProject } from "./projects.ts";

export interface Billing {
  /** In UTC, as 2027-01-31. */
  readonly day: string;
  /** Per 1,000 answers. It is stored, so that a new price leaves the past as it was. */
  readonly price: number;
  /** What the monthly cap leaves for this database, or null without a cap. */
  readonly allowance: number | null;
}

export interface UsageRow {
  readonly project: string;
  readonly day: string;
  readonly price: number;
  readonly answers: number;
}

export function today(): string {
  return new Date().toISOString().slice(0, 10);
}

/** An expression: the project's answers in this database, in the month of `:day`. */
export const MONTH_SO_FAR = `(select total(answers) from usage
  where project_id = :project and day between substr(:day, 1, 8) and substr(:day, 1, 8) || '31')`;

const selectMonth = statement<{ project: string; day: string }, { answers: number }>(
  `select ${MONTH_SO_FAR} answers`,
);

/** This far from its cap, a project is taken not to reach it while a reading lasts. */
const FAR_FROM_CAP = 100_000;
const READING_MILLISECONDS = 10_000;
const BYTES_PER_READING = 512;

const readings = createCache<{ takenAt: number; day: string; counts: number[] }>("usage", "user");

/** The project's answers this month, in each of the databases. */
async function readMonth(project: string, databases: Connection[]): Promise<number[]> {
  const query = selectMonth({ project, day: today() });
  const results = await Promise.all(databases.map((each) => each.run([], query)));
  return results.map(([[{ answers }]]) => answers);
}

/** For answers that take several batches, so that the cap refuses them before any is stored. */
export async function requireAllowance(
  cluster: Cluster,
  project: string,
  answers: number,
): Promise<void> {
  const { monthlyCap } = await readProject(cluster.main, project);
  if (monthlyCap === null || answers === 0) return;
  const used = sum(await readMonth(project, await userDatabases(cluster)));
  if (used + answers > monthlyCap) throw refused("capped");
}

/** Costs a round trip only for a capped project whose users are spread over several databases. */
export async function prepareBilling(
  { cluster, project, placement, home }: Scope,
  defaultPrice: number,
): Promise<Billing> {
  const { id, monthlyCap } = project;
  const billing = { day: today(), price: project.pricePer1000 ?? defaultPrice };
  if (monthlyCap === null || placement.to === 1) return { ...billing, allowance: monthlyCap };
  const databases = cluster.first(placement.to);
  let reading = readings.get(id);
  if (
    reading?.day !== billing.day ||
    Date.now() - reading.takenAt > READING_MILLISECONDS ||
    monthlyCap - sum(reading.counts) < FAR_FROM_CAP
  ) {
    cluster.catchUp();
    const counts = await readMonth(id, databases);
    reading = readings.set(
      id,
      { takenAt: Date.now(), day: billing.day, counts },
      BYTES_PER_READING,
    );
  }
  const elsewhere = sum(reading.counts.filter((_, position) => databases[position] !== home));
  return { ...billing, allowance: monthlyCap - elsewhere };
}

const selectUsage = statement<{ projects: string; first: string; last: string }, UsageRow>(
  `select project_id project, day, price, answers from json_each(:projects) cross join usage
   where project_id = value and day between :first and :last`,
);

/** By project, day and price, in that order. */
export async function readUsage(
  cluster: Cluster,
  projects: readonly string[],
  first: string,
  last: string,
): Promise<UsageRow[]> {
  const query = selectUsage({ projects: JSON.stringify(projects), first, last });
  const totals = new Map<string, UsageRow>();
  for (const database of await userDatabases(cluster)) {
    const [rows] = await database.run([], query);
    for (const row of rows) {
      const key = `${row.project} ${row.day} ${row.price}`;
      totals.set(key, { ...row, answers: row.answers + (totals.get(key)?.answers ?? 0) });
    }
  }
  return [...totals.keys()].sort().map((key) => totals.get(key) as UsageRow);
}

// The meter. An answer is counted in the batch that stores it, and so beside its user.
import { sum } from "../../math/vector.ts";
import { refused } from "../guard.ts";
import type { Scope } from "../scope.ts";
import { allowanceAt } from "../shards/allowance.ts";
import type { Cluster } from "../shards/cluster.ts";
import { queryEverywhere } from "../shards/everywhere.ts";
import { statement } from "../statement.ts";
import type { Project } from "./projects.ts";

export interface Billing {
  /** In UTC, as 2027-01-31. */
  readonly day: string;
  /** Per 1,000 answers. It is stored, so that a new price leaves the past as it was. */
  readonly price: number;
  /** What the monthly cap leaves for this database, or null without a cap. */
  readonly allowance: number | null;
  /** With a token: the day again, and the most that the user's tokens may send in it. */
  readonly spentDay: string | null;
  readonly dailyAllowance: number | null;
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

/** An expression: the answers from `:user`'s tokens on `:day`, before and since any erasure. */
export function spentToday(uid: string, userHash: string): string {
  return `((select total(spent) from users where model_uid = ${uid} and id = :user and spent_day = :day)
    + (select total(spent) from erasures where shard_key = :shardKey and user_hash = ${userHash} and spent_day = :day))`;
}

const selectMonth = statement<{ project: string; day: string }, { answers: number }>(
  `select ${MONTH_SO_FAR} answers`,
);

/** For answers that take several batches, so that the cap refuses them before any is stored. */
export async function requireAllowance(
  cluster: Cluster,
  { id, monthlyCap }: Project,
  answers: number,
): Promise<void> {
  if (monthlyCap === null || answers === 0) return;
  const counts = await queryEverywhere(cluster, selectMonth({ project: id, day: today() }));
  if (sum(counts.map(({ row }) => row.answers)) + answers > monthlyCap) throw refused("capped");
}

export async function prepareBilling(scope: Scope, defaultPrice: number): Promise<Billing> {
  const { id: project, monthlyCap, pricePer1000, dailyAllowance } = scope.project;
  const day = today();
  const allowance =
    monthlyCap === null
      ? null
      : await allowanceAt(scope, monthlyCap, selectMonth({ project, day }));
  const spentDay = scope.claims ? day : null;
  return { day, price: pricePer1000 ?? defaultPrice, allowance, spentDay, dailyAllowance };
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
  for (const { row } of await queryEverywhere(cluster, query)) {
    const key = `${row.project} ${row.day} ${row.price}`;
    totals.set(key, { ...row, answers: row.answers + (totals.get(key)?.answers ?? 0) });
  }
  return [...totals.keys()].sort().map((key) => totals.get(key) as UsageRow);
}

// The meter. An answer is counted in the batch that stores it, and so beside its user.
import { sum } from "../../math/vector.ts";
import { REFUSALS } from "../refusals.ts";
import type { Scope } from "../scope.ts";
import { allowanceAt } from "../shards/allowance.ts";
import type { Cluster } from "../shards/cluster.ts";
import { queryEverywhere } from "../shards/everywhere.ts";
import type { Project } from "./projects.ts";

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

const SELECT_MONTH = `select ${MONTH_SO_FAR} answers`;

/** For answers that take several batches, so that the cap refuses them before any is stored. */
export async function requireAllowance(
  cluster: Cluster,
  { id, monthlyCap }: Project,
  answers: number,
): Promise<void> {
  if (monthlyCap === null || answers === 0) return;
  const counts = await queryEverywhere<UsageRow>(cluster, SELECT_MONTH, {
    project: id,
    day: today(),
  });
  if (sum(counts.map((each) => each.answers)) + answers > monthlyCap) throw REFUSALS.capped();
}

export async function prepareBilling(scope: Scope, defaultPrice: number) {
  const { id: project, monthlyCap: cap, pricePer1000, dailyAllowance } = scope.project;
  const day = today();
  return {
    day,
    /** Per 1,000 answers. It is stored, so that a new price leaves the past as it was. */
    price: pricePer1000 ?? defaultPrice,
    /** What the monthly cap leaves for this database. */
    allowance: cap === null ? null : await allowanceAt(scope, cap, SELECT_MONTH, { project, day }),
    /** With a token, whose answers count against the `dailyAllowance`. */
    spentDay: scope.claims && day,
    dailyAllowance,
  };
}

const SELECT_USAGE = `select project_id project, day, price, answers from json_each(:projects) cross join usage
  where project_id = value and day between :from and :to`;

/** By project, day and price, in that order. */
export async function readUsage(
  cluster: Cluster,
  projects: readonly string[],
  period: { from: string; to: string },
): Promise<UsageRow[]> {
  const values = { ...period, projects: JSON.stringify(projects) };
  const totals = new Map<string, UsageRow>();
  for (const row of await queryEverywhere<UsageRow>(cluster, SELECT_USAGE, values)) {
    const key = `${row.project} ${row.day} ${row.price}`;
    totals.set(key, { ...row, answers: row.answers + (totals.get(key)?.answers ?? 0) });
  }
  return [...totals.keys()].sort().map((key) => totals.get(key) as UsageRow);
}

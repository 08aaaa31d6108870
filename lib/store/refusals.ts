// How a query refuses a request. D1 undoes a batch only for a broken constraint, so a statement inserts
// its reason into the table `refusals`, whose checks always fail, with an error that names it.
import { DAY, LIMITS } from "../limits.ts";
import { Problem } from "../problem.ts";

/** A statement that undoes its batch if one of the `when` clauses gives a reason. */
export function refusing(clauses: string, from = ""): string {
  return `insert into refusals select reason from (select case ${clauses} end reason ${from})
    where reason is not null`;
}

/** The request went by a memory that is no longer true, and is worth trying afresh. */
export class Outdated extends Problem {
  constructor() {
    super(
      "unavailable",
      "What this request relied on changed while it ran. Send it again. If this lasts, a database is bound under the wrong name.",
    );
  }
}

export const REFUSALS = {
  outdated: () => new Outdated(),
  frozen: () =>
    new Problem("unavailable", "This user is being moved to another database. Send it again soon."),
  erased: () =>
    new Problem(
      "unauthorized",
      "The user has since been erased, or merged into another. Get a new token.",
    ).with({ erased: true }),
  absent: () => new Problem("not-found", "There is no such answer."),
  clash: () =>
    new Problem("conflict", "belongs to a different answer; give each answer its own id", ["id"]),
  capped: () =>
    new Problem(
      "capped",
      "These answers would pass the project's monthly cap, so none was stored. Reads still work. Ask the operator to raise the cap, or wait for the next UTC month.",
    ),
  full: () =>
    new Problem(
      "too-large",
      `A user takes no more answers after ${LIMITS.userVersions} answers and undos. Export and erase this user, or use another id.`,
    ),
  spent: () =>
    new Problem(
      "rate-limited",
      "These answers would pass the daily allowance of this user's tokens, so none was stored. Send them in the next UTC day, or ask the operator to raise the project's dailyAllowance.",
    ).with({ dailyAllowance: true, retryAfter: Math.ceil((DAY - (Date.now() % DAY)) / 1000) }),
};

export type Refusal = keyof typeof REFUSALS;

/** What a batch's refusals mean, where that is not the usual. */
export type Meanings = Partial<Record<Refusal, () => Problem>>;

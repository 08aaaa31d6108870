// An isolate has one thread, so a request holds up every other while it runs. Another project's p95
// stays put if it meets one short request at a time, and a long one under a twentieth of the time. So
// a project that has neighbours keeps to a pace, and gets only a small share for long requests.
import { LIMITS } from "../../lib/limits.ts";
import type { Cost } from "../../lib/store/connection.ts";
import { type Budget, debts, owed, requireRoom, spend } from "./budgets.ts";

/** Of the project's rate. By default that is 2% of the thread, which allows for steps that run slowly. */
const SHARE = 0.08;
/** Answers are billed and users wait on them, so a whole interview fits in their burst. */
const BURST_SECONDS = { answers: 60, other: 5 };
/**
 * A request counts as `base` and `perWork` times its work, against at least `leastRate` a second. Those that are
 * more than `leadSeconds` ahead of that wait in their order, or past `mostSeconds` are refused.
 */
const PACE = { base: 5, perWork: 1.5, leastRate: 500, leadSeconds: 1, mostSeconds: 10 };
/** A project has neighbours for this long after another was served between two of its requests. */
const NEAR_MILLISECONDS = 10_000;
/** Requests' worth of work, for each millisecond of a round trip, that at most triples a wait for one. */
const UNNOTICED = 4;
/** So that the quickest round trip is one of the last few thousand. */
const FORGETTING = 1.001;
/** What has been heavy is taken to be so for this many times as long as the debt that it left. */
const SUSPICION = 4;

let latest = { project: "", at: 0 };
let quickestTrip = Infinity;

export function noteTrips({ trips, milliseconds }: Cost): void {
  if (trips > 0) quickestTrip = Math.min(FORGETTING * (quickestTrip || 1), milliseconds / trips);
}

/** Notes a request of the project, and tells whether it has neighbours. */
function arrive(project: string): boolean {
  const [key, now] = [`${project}/near`, Date.now()];
  if (!debts.has(key)) debts.set(key, 0);
  else if (latest.project !== project && now < latest.at + NEAR_MILLISECONDS)
    debts.set(key, now + NEAR_MILLISECONDS);
  latest = { project, at: now };
  return owed(key) > 0;
}

const RULES = {
  pace: "This project's requests queue up beside other projects",
  share:
    "This project's long requests hold up other projects, and have had their share of its rateLimit",
};

/** One request's part in its project's share. */
export class Share {
  readonly #budget: Budget & { burstSeconds: number };
  /** What has been heavy: this caller at all, this caller on this route, and a crowd on this route. */
  readonly #marks: Record<"caller" | "spender" | "crowd", string>;
  /** Marks a credential that the database has refused, which must not slow down others. */
  readonly #refused: string;
  readonly #hasNeighbours: boolean;
  readonly #pace: Budget;
  #isPilingOn = false;
  #paid = 0;

  constructor(project: string, rateLimit: number, caller: string, route: string, isDevice = false) {
    const key = `${project}/share/${rateLimit}`;
    const burstSeconds = BURST_SECONDS[/^POST.*answers$/.test(route) ? "answers" : "other"];
    this.#budget = { key, perSecond: SHARE * rateLimit, rule: RULES.share, burstSeconds };
    this.#marks = {
      caller: `${caller}/long`,
      spender: `${caller}/long/${route}`,
      crowd: `${key}/${route}`,
    };
    this.#hasNeighbours = arrive(project);
    this.#refused = `${caller}/refused`;
    this.#pace = {
      key: `${debts.has(this.#refused) ? caller : project}/pace/${isDevice}`,
      perSecond: Math.max(rateLimit, PACE.leastRate),
      rule: RULES.pace,
      burstSeconds: PACE.mostSeconds,
    };
  }

  /** A request waits only for its own project's. */
  async keepPace(): Promise<void> {
    if (!this.#hasNeighbours) return;
    requireRoom(this.#pace);
    const wait = owed(this.#pace.key) - 1000 * PACE.leadSeconds;
    spend(this.#pace, PACE.base);
    if (wait > 0) await scheduler.wait(wait);
  }

  /** Work past what is free is paid from the share, and not by waiting. */
  settle(work: number, status: number): void {
    if (status === 401) debts.set(this.#refused, 0);
    else if (this.#hasNeighbours)
      spend(this.#pace, PACE.perWork * (LIMITS.freeWork + Math.min(0, work)));
  }

  /** Only what is likely to be long is refused. One caller alone cannot close a route to the others. */
  check(): void {
    if (!this.#hasNeighbours) return;
    const { spender, crowd } = this.#marks;
    if (owed(spender) > 0 || owed(crowd) > 0) requireRoom(this.#budget);
    this.#isPilingOn =
      owed(this.#budget.key) > 1000 * this.#budget.burstSeconds && owed(this.#marks.caller) === 0;
  }

  /** `work` is all that the request has done so far, beyond what is free. A long one pays for that too. */
  charge(work: number): void {
    const units = work + LIMITS.freeWork - this.#paid;
    if (work <= UNNOTICED * quickestTrip || units <= 0) return;
    // Alone, a project owes only for its last long request, in case a neighbour was waiting behind it.
    if (!this.#hasNeighbours && this.#paid === 0) debts.delete(this.#budget.key);
    this.#paid += units;
    spend(this.#budget, units);
    const { caller, spender, crowd } = this.#marks;
    for (const mark of this.#isPilingOn ? [caller, spender, crowd] : [caller, spender])
      debts.set(mark, Date.now() + SUSPICION * owed(this.#budget.key));
  }
}

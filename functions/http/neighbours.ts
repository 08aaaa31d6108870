// An isolate has one thread, so a request holds up every other while it runs. Another project's p95
// stays put if it meets one short request at a time, and a long one under a twentieth of the time. So
// a project that has neighbours takes turns, and gets only a small share for long requests.
import { LIMITS } from "../../lib/limits.ts";
import { Problem } from "../../lib/problem.ts";
import type { Cost } from "../../lib/store/connection.ts";
import { isLocked, lock, unlock } from "../../lib/store/locks.ts";
import { type Budget, debts, owed, requireRoom, spend } from "./budgets.ts";

/** Of the project's rate. By default that is 2% of the thread, which allows for steps that run slowly. */
const SHARE = 0.08;
/** Answers are billed and users wait on them, so a whole interview fits in their burst. */
const BURST_SECONDS = { answers: 60, other: 5 };
/** A turn ends with its request, or after this: a long one's time, or so many requests' worth of the rate. */
const TURN = { longSeconds: 3, requests: 5, mostSeconds: 0.01, waitSeconds: 5 };
/** In short turns: after any request, and more after one that has used all of its free work. */
const REST = { least: 0.3, most: 5 };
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

const RULE =
  "This project's long requests hold up other projects, and have had their share of its rateLimit";

/** One request's part in its project's share. */
export class Share {
  readonly #budget: Budget & { burstSeconds: number };
  /** What has been heavy: this caller at all, this caller on this route, and a crowd on this route. */
  readonly #marks: Record<"caller" | "spender" | "crowd", string>;
  /** Marks a credential that the database has refused, which must not take the turns of others. */
  readonly #refused: string;
  readonly #hasNeighbours: boolean;
  #turn: string;
  /** Of its turn, if it had to queue. */
  #queuedSeconds = 0;
  #isPilingOn = false;
  #paid = 0;

  constructor(project: string, rateLimit: number, caller: string, route: string, isDevice = false) {
    const key = `${project}/share/${rateLimit}`;
    const burstSeconds = BURST_SECONDS[/^POST.*answers$/.test(route) ? "answers" : "other"];
    this.#budget = { key, perSecond: SHARE * rateLimit, rule: RULE, burstSeconds };
    this.#marks = {
      caller: `${caller}/long`,
      spender: `${caller}/long/${route}`,
      crowd: `${key}/${route}`,
    };
    this.#hasNeighbours = arrive(project);
    this.#refused = `${caller}/refused`;
    this.#turn = debts.has(this.#refused) ? caller : `${project}/${isDevice}`;
  }

  get #isSuspect(): boolean {
    return owed(this.#marks.spender) > 0 || owed(this.#marks.crowd) > 0;
  }

  /** A request waits only for its own project's. Those that are likely to be long have their own queue. */
  async takeTurn(): Promise<void> {
    if (!this.#hasNeighbours) return;
    const short = Math.min(TURN.mostSeconds, (TURN.requests * SHARE) / this.#budget.perSecond);
    const seconds = this.#isSuspect ? TURN.longSeconds : short;
    this.#turn += `/${seconds}`;
    if (isLocked(this.#turn)) this.#queuedSeconds = short;
    await lock(this.#turn, this, seconds, TURN.waitSeconds).catch(() => {
      const detail = "This project's requests queue up beside other projects. Send fewer at once.";
      throw new Problem("rate-limited", detail);
    });
  }

  /** Where requests queue, the thread rests after each, for longer after more `work`. */
  endTurn(work: number, status: number): void {
    if (status === 401) debts.set(this.#refused, 0);
    const rest = Math.min(1, (work + LIMITS.freeWork) / LIMITS.freeWork);
    unlock(this.#turn, this, this.#queuedSeconds * (REST.least + REST.most * rest));
  }

  /** Only what is likely to be long is refused. One caller alone cannot close a route to the others. */
  check(): void {
    if (!this.#hasNeighbours) return;
    if (this.#isSuspect) requireRoom(this.#budget);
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

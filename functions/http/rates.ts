// Rate limits. A random share of what an isolate counts also goes to Cloudflare's counter, which adds
// up the isolates of one location.
//
// A request counts against its own credential at once. It counts against its project only when the
// database has confirmed that credential, so one that is revoked or erased locks nobody else out.
import { routePath } from "hono/route";
import { LIMITS } from "../../lib/limits.ts";
import { takeSteps } from "../../lib/work.ts";
import { BURST_SECONDS, type Budget, debts, owed, requireRoom, spend } from "./budgets.ts";
import type { AppContext } from "./env.ts";
import { logFailure } from "./logs.ts";
import { noteTrips, Share } from "./neighbours.ts";

/** A project's debt of work stops a credential on a route, if it has taken over this share there. */
const FAIR_SHARE = 0.1;
/** Past this much, the debt stops all of the project's tokens. */
const SHARED_DEBT_SECONDS = 60;
/** Imports, fits and exports have a budget of their own, so that they hold up no user. They are long. */
const JOB_BURST_SECONDS = 300;
/**
 * What a caller at its limit counts for in a period. The limit in wrangler.toml is 150, which is
 * five standard deviations above it.
 */
const SAMPLES_AT_LIMIT = 100;

function toBudget(key: string, perSecond: number, who: string): Budget {
  const rule = `${who} may send ${perSecond} requests a second, where a heavy one counts as many`;
  return { key, perSecond, rule };
}

/** What one request spends. */
export class Meter {
  /** On a user's routes. */
  share: Share | undefined;
  readonly #context: AppContext;
  #own: Budget | undefined;
  #project: { requests: Budget; work: Budget; spender: string } | undefined;
  #isConfirmed = false;
  /** Work, in requests' worth: in all, and as far as the credential and the project have paid. */
  #work = -LIMITS.freeWork;
  readonly #paid = { own: 0, project: 0 };

  constructor(context: AppContext) {
    this.#context = context;
  }

  /** As the request counts against the rate. */
  get units(): number {
    return 1 + this.#paid.project;
  }

  /** `caller` stands for one user, so that more tokens buy no more requests. */
  admitToken(caller: string): void {
    this.#own = toBudget(caller, LIMITS.tokenRate, "One user's tokens");
    requireRoom(this.#own);
    this.#spend(this.#own, 1);
  }

  /** Tokens count apart from keys, so that devices cannot lock out the project's own server. */
  admit({ id, rateLimit: perSecond }: { id: string; rateLimit: number }, keyHash: string): void {
    const { isDevice } = this.#context.var;
    const who = isDevice ? "This project's tokens together" : "This project's keys";
    const budget = (name: string) => toBudget(`${name}/${isDevice}/${perSecond}`, perSecond, who);
    const own = this.#own ?? budget(keyHash);
    const route = this.#context.req.method + routePath(this.#context);
    const spender = `${own.key}/${route}`;
    this.#context.set("project", id);
    const isUsers = this.#context.req.param("user") !== undefined;
    const work = isUsers
      ? budget(`${id}/work`)
      : { ...budget(`${id}/jobs`), burstSeconds: JOB_BURST_SECONDS };
    this.#project = { requests: budget(id), work, spender };
    if (isUsers) this.share = new Share(id, perSecond, own.key, route, isDevice);
    requireRoom(this.#project.requests);
    this.check();
    if (isDevice) return;
    requireRoom(own);
    spend(own, 1);
  }

  /** Again before heavy work, since requests that came together were all admitted before any was charged. */
  check(): void {
    if (!this.#project || this.#context.var.cluster.cost.rowsWritten > 0) return;
    const { work, spender } = this.#project;
    this.share?.check();
    const isHeavy = owed(spender) > 1000;
    for (const budget of isHeavy ? [work, this.#own ?? work] : []) requireRoom(budget);
    if (this.#own) requireRoom({ ...work, burstSeconds: SHARED_DEBT_SECONDS });
  }

  /** The database has accepted the credential. */
  confirm(): void {
    this.#isConfirmed = true;
    this.check();
  }

  /** For the work since the last call, which is this request's if no other has run in between. */
  charge(moreSteps = 0): void {
    this.#work += (takeSteps() + moreSteps) / LIMITS.stepsPerRequest;
    const [due, paid] = [Math.floor(this.#work), this.#paid];
    if (!this.#project || due <= 0) return;
    const { work, spender } = this.#project;
    if (this.#own) this.#spend(this.#own, (due - paid.own) * LIMITS.tokenWorkShare);
    spend({ ...work, key: spender }, (due - paid.own) / FAIR_SHARE);
    paid.own = due;
    if (!this.#isConfirmed) return;
    this.#spend(work, due - paid.project, !work.burstSeconds);
    this.share?.charge(due);
    paid.project = due;
  }

  settle(status: number): void {
    this.#isConfirmed = status < 400 || (this.#isConfirmed && status !== 401);
    noteTrips(this.#context.var.cluster.cost);
    this.charge();
    this.share?.settle(this.#work, status);
    if (this.#project && this.#isConfirmed && status !== 429)
      this.#spend(this.#project.requests, 1);
  }

  #spend(budget: Budget, units: number, isSampled = true): void {
    const { key, perSecond } = budget;
    spend(budget, units);
    const limiter = this.#context.env.RATE_LIMITER;
    const weight = (units * SAMPLES_AT_LIMIT) / (perSecond * BURST_SECONDS);
    if (!isSampled || !limiter || Math.random() >= weight) return;
    const counting = limiter.limit({ key, delta: Math.ceil(weight) }).then(({ success }) => {
      if (!success) debts.set(key, Date.now() + Math.max(owed(key), 2 * 1000 * BURST_SECONDS));
    });
    this.#context.executionCtx.waitUntil(counting.catch(logFailure));
  }
}

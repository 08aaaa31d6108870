// One user of one model. Every view reads and changes them through this, and so stays in step.
import { batch, type Signal, signal } from "@preact/signals";
import {
  type Answer,
  type Answered,
  type Context,
  type Model,
  RatherError,
  type UserClient,
} from "../../../lib/client/index.ts";
import { recordRequest } from "../code/requests.ts";
import { enterUser } from "../shell/route.ts";
import { type Logged, newAnswerId, TITLES, toLogged } from "./answers.ts";
import { PAGE, USER } from "./routes.ts";
import { call, connect, watched } from "./session.ts";
import { kept, tabStorage } from "./storage.ts";

export type Situation = Record<string, string>;

interface Unsent {
  readonly count: number;
  readonly error: Error;
}

export class Learner {
  readonly model: Model;
  readonly path: { model: string; user: string };
  /** Its queue sends each answer under one id until the service has it. */
  readonly client: UserClient;
  /** Raised as an answer or an undo is given. */
  readonly steps = signal(0);
  /** Raised once the service has it. Queries list it among their inputs. */
  readonly changes = signal(0);
  /** The answers that stand or are on their way, oldest first. */
  readonly log = signal<readonly Logged[]>([]);
  /** What waits in the queue after a failure. */
  readonly unsent = signal<Unsent>();
  /** Of items, by id. The log keeps no `meta`. */
  readonly names = new Map<string, string>();
  #underWay: Promise<unknown> = Promise.resolve();

  constructor(model: Model, user: string) {
    this.model = model;
    this.path = { model: model.id, user };
    this.client = connect({ storage: tabStorage() }).user(model.id, user);
  }

  /** A setting of a view, for this user of this model. */
  kept<T>(name: string, initial: T): Signal<T> {
    return kept([this.path.model, this.path.user, name], initial);
  }

  /** The situation to rank and ask in, for a model with contexts. */
  get context(): Situation | undefined {
    const picked = this.kept<Situation>("context", {}).value;
    const entries = this.model.contexts?.map(({ name, values }) => [
      name,
      values.includes(picked[name]) ? picked[name] : values[0],
    ]);
    return entries?.length ? Object.fromEntries(entries) : undefined;
  }

  set context(context: Situation) {
    this.kept("context", {}).value = context;
  }

  /** Resolves once nothing is on its way. */
  settled(): Promise<unknown> {
    return this.#underWay;
  }

  async loadLog(): Promise<void> {
    await this.#underWay;
    if ((await this.client.pending()).length > 0) await this.resend();
    const log: unknown[] = [];
    let cursor: number | undefined;
    do {
      const query = { limit: PAGE, cursor };
      const page = await call(`GET ${USER}/answers`, { path: this.path, query });
      log.push(...page.answers);
      cursor = page.next === null ? undefined : Number(page.next);
    } while (cursor !== undefined);
    this.log.value = log as Logged[];
  }

  /** Gives nothing while the answer is unsent. It goes to the user whose name the header shows. */
  answer(
    given: Answer,
    context: Context | undefined = this.context,
  ): Promise<Answered | undefined> {
    const user = enterUser();
    if (user !== this.path.user) return learnerOf(this.model, user).answer(given, context);
    const body = { ...given, id: given.id ?? newAnswerId(), context };
    const input = { path: this.path, body: { ...body, next: undefined } };
    recordRequest({ title: TITLES[body.type], route: `POST ${USER}/answers`, input });
    return this.#send(this.client.answer(body), [...this.log.value, toLogged(body)]);
  }

  /** Does nothing once the header names another user, since the answer is not theirs. */
  async undo(id: string): Promise<void> {
    if (enterUser() !== this.path.user) return;
    const input = { path: { ...this.path, id } };
    recordRequest({ title: "Undo an answer", route: `DELETE ${USER}/answers/{id}`, input });
    const log = this.log.value.filter((answer) => answer.id !== id);
    await this.#send(this.client.undo(id), log);
  }

  async resend(): Promise<void> {
    await this.#send(this.client.flush(), this.log.value);
  }

  async erase(): Promise<void> {
    await watched(this.client.erase());
    recordRequest({ title: "Erase a user", route: `DELETE ${USER}`, input: { path: this.path } });
    await this.#send(Promise.resolve(undefined), []);
  }

  #send(
    sent: Promise<Answered | undefined>,
    log: readonly Logged[],
  ): Promise<Answered | undefined> {
    const outcome = this.#follow(sent);
    this.#underWay = Promise.allSettled([this.#underWay, outcome]);
    batch(() => {
      this.log.value = log;
      this.steps.value++;
    });
    return outcome.catch(async (error) => {
      // The service refused it for good, so the page goes back to what the service has.
      await this.loadLog().finally(() => this.steps.value++);
      throw error;
    });
  }

  async #follow(sent: Promise<Answered | undefined>): Promise<Answered | undefined> {
    let error: Error | undefined;
    const reply = await watched(sent).catch((thrown): undefined => {
      error = thrown;
    });
    const count = reply ? 0 : (await this.client.pending()).length;
    batch(() => {
      this.unsent.value = count ? { count, error: error ?? new RatherError(0, {}) } : undefined;
      if (count === 0) this.changes.value++;
    });
    if (error && count === 0) throw error;
    return reply;
  }
}

let latest: Learner | undefined;

/** The same one from view to view, so that an answer on its way is waited for. */
export function learnerOf(model: Model, user: string): Learner {
  if (latest?.model !== model || latest.path.user !== user) latest = new Learner(model, user);
  return latest;
}

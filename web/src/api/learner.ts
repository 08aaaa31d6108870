// One user of one model. Every view reads and changes them through this, and so stays in step.
import { batch, type Signal, signal } from "@preact/signals";
import type { Answer, Answered, Context, Model, Question } from "../../../lib/client/index.ts";
import type { Logged } from "./answers.ts";
import { PAGE, USER } from "./routes.ts";
import { act, call } from "./session.ts";

const TITLES: Record<Answer["type"], string> = {
  choice: "Choose an option",
  tie: "Call it a tie",
  skip: "Skip a question",
  ranking: "Put options in order",
  critique: "Correct a control",
  like: "Like an item",
  dislike: "Dislike an item",
  rating: "Rate an item",
  click: "Click an item",
  slider: "Move a slider",
  "slider-reset": "Reset the sliders",
};

export class Learner {
  readonly model: Model;
  readonly path: { model: string; user: string };
  /** Raised by every answer and undo. Queries list it among their inputs. */
  readonly changes = signal(0);
  /** The answers that stand, oldest first. */
  readonly log = signal<readonly Logged[]>([]);
  /** The situation to rank and ask in, for a model with contexts. */
  readonly context: Signal<Record<string, string> | undefined>;
  /** The question in the last reply, which saves a round trip. */
  nextQuestion?: Question | null;

  constructor(model: Model, user: string) {
    this.model = model;
    this.path = { model: model.id, user };
    const firsts = model.contexts?.map(({ name, values }) => [name, values[0]]);
    this.context = signal(firsts?.length ? Object.fromEntries(firsts) : undefined);
  }

  async loadLog(): Promise<void> {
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

  async answer(
    given: Answer,
    context: Context | undefined = this.context.value,
  ): Promise<Answered> {
    const body = { ...given, context };
    const reply = await act(TITLES[body.type], `POST ${USER}/answers`, { path: this.path, body });
    const logged = { ...body, id: reply.ids[0] };
    const override = body.type === "critique" && {
      before: { id: body.from, values: {} },
      after: { id: body.to, values: {} },
    };
    this.#settle([...this.log.value, { ...logged, ...override } as Logged], reply.question);
    return reply;
  }

  async undo(id: string): Promise<void> {
    const path = { ...this.path, id };
    const { question } = await act("Undo an answer", `DELETE ${USER}/answers/{id}`, { path });
    this.#settle(
      this.log.value.filter((answer) => answer.id !== id),
      question,
    );
  }

  async erase(): Promise<void> {
    await act("Erase a user", `DELETE ${USER}`, { path: this.path });
    this.#settle([]);
  }

  #settle(log: readonly Logged[], question?: Question | null): void {
    this.nextQuestion = question;
    batch(() => {
      this.log.value = log;
      this.changes.value++;
    });
  }
}

// The request that carries a batch of the queue to the service.
import { isInvalid, type Queued, type Since } from "./queue.ts";
import type { ExtraHeaders, RatherError, Send } from "./transport.ts";
import { type Answered, type Asking, type QuestionRequest, USER } from "./types.ts";

export const ERASURE = "Rather-Erasure";
const QUEUED = "Rather-Queued";

interface Destination {
  readonly send: Send;
  readonly path: { model: string; user: string };
  readonly query: Asking;
  /** Shapes the question in the reply to an answer. */
  readonly next: QuestionRequest;
}

export async function deliver(
  { send, path, query, next }: Destination,
  batch: readonly Queued[],
  waitingSince: Since,
): Promise<{ reply: Answered; headers: Headers }> {
  const [{ action, erasure, served }] = batch;
  // Either header lets the service refuse what was said before an erasure. The first needs no clock.
  const dating: ExtraHeaders = (isRetry): ReturnType<ExtraHeaders> => {
    const since = waitingSince(isRetry);
    if (erasure) return { [ERASURE]: erasure };
    return since ? { [QUEUED]: `${since},${Date.now()}` } : undefined;
  };
  if ("undo" in action) {
    const input = { path: { ...path, id: action.undo }, query };
    const { reply, headers } = await send(`DELETE ${USER}/answers/{id}`, input, dating);
    return { reply: { ids: [], ...reply }, headers };
  }

  const before = batch.map((each) => each.served ?? (each.action as typeof action).answer);
  const last = before.pop() ?? action.answer;
  const asking = { ...next, context: last.context ?? next.context };
  // What the client adds must not cost an answer. `next` may name an attribute that has gone, and the
  // service may have this id already, from a try that lacked the served values.
  const isAlone = before.length === 0;
  let refusal: unknown;
  for (const request of isAlone ? [asking, undefined] : [asking])
    for (const form of isAlone && served ? [served, action.answer] : [last]) {
      const answer = { ...form, next: request };
      const body = isAlone ? answer : [...before, answer];
      try {
        const { reply, headers } = await send(
          `POST ${USER}/answers`,
          { path, query, body },
          dating,
        );
        return { reply: request ? reply : { ...reply, question: null }, headers };
      } catch (error) {
        if (!isInvalid(error as RatherError)) throw error;
        refusal = error;
      }
    }
  throw refusal;
}

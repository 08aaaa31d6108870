// A user's answers and undos, kept until the service has them. They are sent from the front, with
// their ids, so each arrives once and in order however often it is sent.
import { createTurns, type Slot } from "./storage.ts";
import { newId, RatherError } from "./transport.ts";
import type { Answer, Answered } from "./types.ts";

export type Action = { readonly answer: Answer } | { readonly undo: string };
/** The stored form. Two sendings of one answer have their own tickets. */
export type Queued = Action & { readonly ticket: string };

export interface Courier {
  answer(answers: Answer | Answer[]): Promise<Answered>;
  undo(id: string): Promise<Answered>;
  /** For an action that was dropped, and whose caller has gone. */
  refused(error: RatherError, action: Action): void;
}

export interface Queue {
  /** Gives the reply, or undefined if the action is still waiting. */
  add(action: Action): Promise<Answered | undefined>;
  /** Gives the last reply, or undefined if nothing was waiting. Throws if anything still is. */
  flush(): Promise<Answered | undefined>;
  /** Refuses all that is waiting. */
  drop(error: RatherError): Promise<void>;
}

/** The service takes 25 runs of slider moves in a request. */
const BATCH = 25;

/** Waiting cannot mend these. Any other failure, such as a cap or a missing model, keeps the action. */
function isFinal({ status, problem }: RatherError, action: Action): boolean {
  return (
    [400, 409, 413, 422].includes(status) ||
    !!problem.erased ||
    (status === 404 && "undo" in action)
  );
}

export function createQueue(slot: Slot<Queued[]>, courier: Courier): Queue {
  const inTurn = createTurns();
  /** What became of the actions that callers are waiting for, by ticket. */
  const outcomes = new Map<string, Answered | RatherError | undefined>();

  async function settle(actions: Queued[], outcome: Answered | RatherError): Promise<void> {
    const tickets = new Set(actions.map(({ ticket }) => ticket));
    await slot.update((waiting = []) => {
      const left = waiting.filter(({ ticket }) => !tickets.has(ticket));
      return left.length > 0 ? left : undefined;
    });
    for (const action of actions) {
      if (outcomes.has(action.ticket)) outcomes.set(action.ticket, outcome);
      else if (outcome instanceof RatherError) courier.refused(outcome, action);
    }
  }

  async function drain(): Promise<Answered | undefined> {
    for (let last: Answered | undefined, most = BATCH; ; ) {
      const waiting = await slot.read();
      if (!waiting) return last;
      const answers: Answer[] = [];
      for (const action of waiting)
        if (!("answer" in action) || answers.push(action.answer) === most) break;
      const [first] = waiting;
      const actions = waiting.slice(0, answers.length || 1);
      try {
        last = await ("undo" in first
          ? courier.undo(first.undo)
          : courier.answer(answers[1] ? answers : answers[0]));
        await settle(actions, last);
      } catch (error) {
        if (!(error instanceof RatherError && isFinal(error, first))) throw error;
        // What was said before an erasure must not come back under a new token.
        if (error.problem.erased) await settle(waiting, error);
        // An array is refused whole, so the answers go singly to find the one at fault.
        else if (actions.length > 1) most = 1;
        else await settle(actions, error);
      }
    }
  }

  return {
    flush: () => inTurn(drain),
    drop: async (error) => settle((await slot.read()) ?? [], error),
    async add(action) {
      const ticket = newId();
      outcomes.set(ticket, undefined);
      try {
        await slot.update((waiting = []) => [...waiting, { ...action, ticket }]);
        await inTurn(async () => outcomes.get(ticket) ?? drain()).catch((error) => {
          if (!outcomes.get(ticket) && !error.isTransient) throw error;
        });
        const outcome = outcomes.get(ticket);
        if (outcome instanceof RatherError) throw outcome;
        return outcome;
      } finally {
        outcomes.delete(ticket);
      }
    },
  };
}

// A user's answers and undos, kept until the service has them. They are sent from the front, with
// their ids, so each arrives once and in order however often it is sent.
import { createTurns, type Folder } from "./storage.ts";
import { newId, RatherError } from "./transport.ts";
import type { Answer, Answered } from "./types.ts";

export type Action = { readonly answer: Answer } | { readonly undo: string };

/** The stored form. */
interface Queued {
  /** Two sendings of one answer have their own. */
  readonly ticket: string;
  readonly action: Action;
  /** The user's last erasure that the device knew of then. A later one makes the service refuse it. */
  readonly erasure?: string;
}

interface Courier {
  /** The actions are one undo, or answers. */
  deliver(actions: Action[], erasure: string | undefined): Promise<Answered>;
  /** For an action that was dropped, and whose caller has gone. */
  refused(error: RatherError, action: Action): void;
}

export interface Queue {
  /** Gives the reply, or undefined if the action is still waiting. */
  add(action: Action, erasure: Promise<string | undefined>): Promise<Answered | undefined>;
  /** Gives the last reply, or undefined if nothing was waiting. Throws if anything still is. */
  flush(): Promise<Answered | undefined>;
  pending(): Promise<Action[]>;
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

export function createQueue(folder: Folder, courier: Courier): Queue {
  const inTurn = createTurns();
  /** What became of the actions that callers are waiting for, by ticket. */
  const outcomes = new Map<string, Answered | RatherError | undefined>();

  /** The first entries, as many as can go in one request. */
  async function readFront(names: readonly string[]): Promise<Queued[]> {
    const front: Queued[] = [];
    for (const name of names) {
      const entry = await folder.read<Queued>(name);
      const [first] = front;
      if (!entry?.action || (first && ("undo" in entry.action || entry.erasure !== first.erasure)))
        break;
      front.push(entry);
      if ("undo" in entry.action) break;
    }
    return front;
  }

  async function drain(): Promise<Answered | undefined> {
    for (let last: Answered | undefined, most = BATCH; ; ) {
      const names = (await folder.list()).slice(0, most);
      if (names.length === 0) return last;
      const front = await readFront(names);
      // With no front, another tab has sent the first entry, or it is damaged.
      let outcome: Answered | RatherError | undefined;
      try {
        if (front[0])
          outcome = last = await courier.deliver(
            front.map(({ action }) => action),
            front[0].erasure,
          );
      } catch (error) {
        if (!(error instanceof RatherError && isFinal(error, front[0].action))) throw error;
        // An array is refused whole, so the answers go singly to find the one at fault.
        if (front.length > 1 && !error.problem.erased) {
          most = 1;
          continue;
        }
        outcome = error;
      }
      await folder.remove(names.slice(0, front.length || 1));
      for (const { ticket, action } of front) {
        if (outcomes.has(ticket)) outcomes.set(ticket, outcome);
        else if (outcome instanceof RatherError) courier.refused(outcome, action);
      }
    }
  }

  return {
    flush: () => inTurn(drain),
    async pending() {
      const entries = await Promise.all(
        (await folder.list()).map((name) => folder.read<Queued>(name)),
      );
      return entries.flatMap((entry) => entry?.action ?? []);
    },
    async add(action, known) {
      const [ticket, erasure] = [newId(), await known];
      outcomes.set(ticket, undefined);
      try {
        const isKept = await folder.add({ ticket, action, erasure }, ticket).catch(() => false);
        // What a full storage cannot keep is sent now, behind the rest, or else fails.
        if (!isKept)
          return await inTurn(() => drain().then(() => courier.deliver([action], erasure)));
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

// A user's answers and undos, kept until the service has them. They are sent from the front, with
// their ids, so each arrives once and in order however often it is sent.
import { createTurns, type Folder, timeOf } from "./storage.ts";
import { newId, RatherError } from "./transport.ts";
import type { Answer, Answered, Problem } from "./types.ts";

export type Action = { readonly answer: Answer } | { readonly undo: string };

/** An action that the service refused for good. It is kept until it is dismissed. */
export interface Refusal {
  readonly action: Action;
  readonly error: RatherError;
  dismiss(): Promise<void>;
}

export interface Queued {
  readonly action: Action;
  /** The answer with its options as they were served. Fixed here, so that every try is the same. */
  readonly served?: Answer;
  /** The user's last erasure that the device knew of then. A later one makes the service refuse it. */
  readonly erasure?: string;
}

/** The stored form. */
interface Entry extends Queued {
  /** Two sendings of one answer have their own. */
  readonly ticket: string;
  /** Once it is refused. It is then sent no more. */
  readonly problem?: Problem;
}

type Named = [name: string, entry: Entry];

/** When the batch's first action was given, or undefined while nothing has held it up. */
export type Since = (isRetry: boolean) => number | undefined;

interface Queue {
  /** Gives the reply, or undefined if the action is still waiting. */
  add(queued: Queued): Promise<Answered | undefined>;
  /** Gives the last reply, or undefined if nothing was waiting. Throws if anything still is. */
  flush(): Promise<Answered | undefined>;
  /** Sends what is waiting, and throws only the service's or the network's failure. */
  catchUp(): Promise<unknown>;
  pending(): Promise<Action[]>;
  refused(): Promise<Refusal[]>;
  /** Also waits for an action that is on its way. */
  clear(): Promise<void>;
}

/** The service takes 25 runs of slider moves in a request. */
const BATCH = 25;

export function isInvalid({ status }: RatherError): boolean {
  return [400, 409, 413, 422].includes(status);
}

/** Waiting cannot mend these. Any other failure, such as a cap or a missing model, keeps the action. */
function isFinal(error: RatherError, action: Action): boolean {
  return isInvalid(error) || !!error.problem.erased || (error.status === 404 && "undo" in action);
}

function unlessFromStorage(error: unknown): void {
  if (error instanceof RatherError) throw error;
}

/** A batch is one undo, or answers that were given under the same erasure. */
function fitsBehind(first: Entry, entry: Entry): boolean {
  return "answer" in first.action && "answer" in entry.action && first.erasure === entry.erasure;
}

export function createQueue(
  folder: Folder,
  deliver: (batch: readonly Queued[], since: Since) => Promise<Answered>,
  onRefused?: (error: RatherError, action: Action) => unknown,
): Queue {
  const inTurn = createTurns();
  /** What became of the actions that callers are waiting for, by ticket. */
  const outcomes = new Map<string, Answered | RatherError | undefined>();
  /** The tickets given since the last failure. */
  const undelayed = new Set<string>();
  /** A refusal that the app has not heard of. The next `flush` throws it. */
  let untold: RatherError | undefined;

  /** Up to `most` of the first waiting entries that can go in one request, or else every entry. */
  async function read(most?: number): Promise<Named[]> {
    const found: Named[] = [];
    for (const name of await folder.list()) {
      const entry = await folder.read<Entry>(name);
      // Another tab has sent it, or it is damaged.
      if (!entry?.action) await folder.remove([name]);
      else if (most && entry.problem) continue;
      else if (most && found[0] && !fitsBehind(found[0][1], entry)) break;
      else if (found.push([name, entry]) === most) break;
    }
    return found;
  }

  /** The entry goes only once `onRefused` has dealt with it. That may call the queue, so it is not awaited. */
  async function setAside([name, entry]: Named, error: RatherError): Promise<void> {
    await folder.keep(name, { ...entry, problem: error.problem });
    if (onRefused)
      (async () => onRefused(error, entry.action))().then(
        () => folder.remove([name]),
        () => {},
      );
    else if (!error.problem.erased) untold = error;
  }

  /** Gives the reply, or the refusal of a single action. Gives undefined if one of several is at fault. */
  async function send(batch: Named[]): Promise<Answered | RatherError | undefined> {
    const [[firstName, first]] = batch;
    const since: Since = (isRetry) => {
      if (isRetry) undelayed.clear();
      return undelayed.has(first.ticket) ? undefined : timeOf(firstName) || started;
    };
    const started = Date.now();
    const entries = batch.map(([, entry]) => entry);
    const outcome = await deliver(entries, since).catch((error) => {
      // Some of a batch may fit in what is left of the day's allowance.
      const mayFitSingly = batch[1] && error.problem?.dailyAllowance;
      if (!(error instanceof RatherError && (mayFitSingly || isFinal(error, first.action))))
        throw error;
      return error;
    });
    if (outcome instanceof RatherError) {
      if (batch[1]) return undefined;
      if (!outcomes.has(first.ticket)) return setAside(batch[0], outcome).then(() => outcome);
    }
    for (const { ticket } of entries) if (outcomes.has(ticket)) outcomes.set(ticket, outcome);
    await folder.remove(batch.map(([name]) => name));
    return outcome;
  }

  /** Sends everything, or as far as the action with this ticket. */
  async function drain(ticket = ""): Promise<Answered | undefined> {
    let last: Answered | undefined;
    for (let most = BATCH; !outcomes.get(ticket); ) {
      const batch = await read(most);
      if (!batch[0]) break;
      const outcome = await send(batch);
      // An array is refused whole, so the answers go singly to find the one at fault.
      if (!outcome) most = 1;
      else if (!(outcome instanceof RatherError)) last = outcome;
    }
    return last;
  }

  return {
    async add(queued) {
      const ticket = newId();
      const entry = { ...queued, ticket };
      outcomes.set(ticket, undefined);
      undelayed.add(ticket);
      const name = await folder.add(entry, ticket);
      try {
        await inTurn(async () => {
          await drain(ticket).catch(unlessFromStorage);
          // The storage could not keep it, or cannot be read.
          if (!outcomes.get(ticket)) await send([[name ?? "", entry]]);
        }).catch((error) => {
          undelayed.clear();
          if (!(name && error.isTransient)) throw error;
        });
        const outcome = outcomes.get(ticket);
        if (outcome instanceof RatherError) throw outcome;
        return outcome;
      } finally {
        outcomes.delete(ticket);
        undelayed.delete(ticket);
      }
    },
    catchUp: () => inTurn(drain).catch(unlessFromStorage),
    async flush() {
      const last = await inTurn(drain);
      const error = untold;
      untold = undefined;
      if (error) throw error;
      return last;
    },
    pending: async () =>
      (await read()).flatMap(([, { action, problem }]) => (problem ? [] : action)),
    refused: async () =>
      (await read()).flatMap(([name, { action, problem }]) =>
        problem
          ? {
              action,
              error: new RatherError(problem.status, problem),
              dismiss: () => folder.remove([name]),
            }
          : [],
      ),
    async clear() {
      const removeAll = () => folder.list().then(folder.remove, () => {});
      await removeAll();
      // The action on its way may have been refused, and so written again.
      await inTurn(removeAll);
      untold = undefined;
    },
  };
}

// One user of one model: their routes, their queue, and their cached weights.
import { type Action, createQueue, type Queued } from "./queue.ts";
import { rankItems, type Scorable } from "./scores.ts";
import { createSlot, memoryStorage, type Storage } from "./storage.ts";
import { checkId, type RatherError, type Send, withId } from "./transport.ts";
import type { Answer, Answered, Asking, Body, Context, Reply, State, UserPath } from "./types.ts";

export interface UserOptions extends Asking {
  /** Keeps the queue and the weights across restarts. Without it, they last as long as the handle. */
  readonly storage?: Storage;
  /** Told of a queued answer or undo that the service refused for good, after its caller had gone. */
  readonly onRefused?: (error: RatherError, action: Action) => void;
}

type StageName = "question" | "rank" | "render" | "sliders" | "solve";
type Stage<Name extends StageName> = (
  request?: Body<`POST ${UserPath}/${Name}`>,
) => Promise<Reply<`POST ${UserPath}/${Name}`>>;

export interface UserClient {
  /** Gives the new state and the next question, or undefined if it is queued for want of a network. */
  answer(answer: Answer): Promise<Answered | undefined>;
  /** Queued like an answer, behind those before it. */
  undo(id: string): Promise<Answered | undefined>;
  /** Sends what is queued, and throws if it cannot. Call it at start-up, and when the network returns. */
  flush(): Promise<Answered | undefined>;
  /** The answers and undos that the service does not have yet. */
  pending(): Promise<Action[]>;
  /** The state. With no network, the last one that was seen. */
  weights(): Promise<State>;
  /** Ranks by the last weights that were seen, and makes a request only if there are none. */
  rankOnDevice<T extends Scorable>(
    items: readonly T[],
    context?: Context,
  ): Promise<(T & { score: number })[]>;
  question: Stage<"question">;
  rank: Stage<"rank">;
  render: Stage<"render">;
  sliders: Stage<"sliders">;
  solve: Stage<"solve">;
  /** On the service and on the device. */
  erase(): Promise<void>;
}

const USER = "/v1/models/{model}/users/{user}";

export function createUser(
  send: Send,
  path: { model: string; user: string },
  { storage = memoryStorage(), onRefused, ...query }: UserOptions,
): UserClient {
  const name = `rather/${encodeURIComponent(path.model)}/${encodeURIComponent(path.user)}`;
  const waiting = createSlot<Queued[]>(storage, `${name}/queue`);
  const cache = createSlot<{ state: State; tag?: string | null }>(storage, `${name}/state`);
  /** Raised by each write's reply, so that a read that it overtook does not replace it. */
  let writes = 0;

  async function keep(sending: Promise<{ reply: object }>): Promise<Answered> {
    const reply = { ids: [], ...(await sending).reply } as unknown as Answered;
    const {
      question,
      ids,
      followUp,
      ranking,
      attributes,
      positions,
      matrix,
      shapes,
      unknown,
      ...state
    } = reply;
    writes++;
    await cache.update(() => ({ state }));
    return reply;
  }

  const queue = createQueue(waiting, {
    answer: (body) => keep(send(`POST ${USER}/answers`, { path, query, body })),
    undo: (id) => keep(send(`DELETE ${USER}/answers/{id}`, { path: { ...path, id }, query })),
    refused: (error, action) => onRefused?.(error, action),
  });

  /** A read that finds the user erased goes on with a new token, which the old queue must not get. */
  const read: Send = (...request) =>
    send(...request).catch(async (error: RatherError) => {
      if (!error.problem?.erased) throw error;
      await Promise.all([queue.drop(error), cache.update(() => undefined)]);
      return send(...request);
    });

  async function weights(): Promise<State> {
    const [known, before] = [await cache.read(), writes];
    const condition = known?.tag ? { "If-None-Match": known.tag } : undefined;
    try {
      const { reply, headers } = await read(`GET ${USER}/weights`, { path }, condition);
      const state = reply ?? known?.state;
      if (writes === before) await cache.update(() => ({ state, tag: headers.get("ETag") }));
      return state;
    } catch (error) {
      if (known && (error as RatherError).isTransient) return known.state;
      throw error;
    }
  }

  const stage =
    (last: StageName) =>
    async (body: object = {}) =>
      (await read(`POST ${USER}/${last}`, { path, body } as never)).reply as never;

  return {
    answer: (answer) => queue.add({ answer: withId(answer) }),
    undo: async (id) => queue.add({ undo: checkId(id, "id") }),
    flush: queue.flush,
    pending: async () => (await waiting.read()) ?? [],
    weights,
    rankOnDevice: async (items, context) =>
      rankItems((await cache.read())?.state ?? (await weights()), items, context),
    question: stage("question"),
    rank: stage("rank"),
    render: stage("render"),
    sliders: stage("sliders"),
    solve: stage("solve"),
    async erase() {
      await waiting.update(() => undefined);
      // Waits for an answer that is on its way, which would otherwise start the user again.
      await queue.flush();
      await read(`DELETE ${USER}`, { path });
      writes++;
      await cache.update(() => undefined);
    },
  };
}

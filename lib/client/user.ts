// One user of one model: their routes, their queue, and their cached weights.
import { type Action, createQueue } from "./queue.ts";
import { rankItems, type Scorable } from "./scores.ts";
import { memoryStorage, openFolder, type Storage } from "./storage.ts";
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
const ERASURE = "Rather-Erasure";

interface Cached {
  readonly state: State;
  readonly tag?: string | null;
}

export function createUser(
  send: Send,
  path: { model: string; user: string },
  { storage = memoryStorage(), onRefused, ...query }: UserOptions,
): UserClient {
  const folder = openFolder(
    storage,
    `rather/${encodeURIComponent(path.model)}/${encodeURIComponent(path.user)}/`,
  );
  /** Raised by each write's reply, so that a read that it overtook does not replace it. */
  let writes = 0;

  const knownErasure = (): Promise<string | undefined> => folder.read("erasure");
  async function noteErasure(erasure: string | undefined): Promise<void> {
    if (erasure === (await knownErasure())) return;
    await Promise.all([folder.keep("erasure", erasure), folder.keep("state", undefined)]);
  }

  const sendAsUser: Send = async (...request) => {
    const exchange = await send(...request).catch(async (error: RatherError) => {
      if (error.problem?.erased) await noteErasure(undefined);
      throw error;
    });
    const erasure = exchange.headers.get(ERASURE);
    if (erasure) await noteErasure(erasure);
    return exchange;
  };

  async function deliver(actions: Action[], erasure: string | undefined): Promise<Answered> {
    const headers = erasure ? { [ERASURE]: erasure } : undefined;
    const [first] = actions;
    const answers = actions.flatMap((action) => ("answer" in action ? action.answer : []));
    const sent = await ("undo" in first
      ? sendAsUser(
          `DELETE ${USER}/answers/{id}`,
          { path: { ...path, id: first.undo }, query },
          headers,
        )
      : sendAsUser(
          `POST ${USER}/answers`,
          { path, query, body: answers[1] ? answers : answers[0] },
          headers,
        ));
    const reply: Answered = { ids: [], ...sent.reply };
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
    await folder.keep("state", { state });
    return reply;
  }

  const queue = createQueue(folder, {
    deliver,
    refused: (error, action) => onRefused?.(error, action),
  });

  async function weights(): Promise<State> {
    const [known, before] = [await folder.read<Cached>("state"), writes];
    const condition = known?.tag ? { "If-None-Match": known.tag } : undefined;
    try {
      const { reply, headers } = await sendAsUser(`GET ${USER}/weights`, { path }, condition);
      const state = reply ?? known?.state;
      if (writes === before) await folder.keep("state", { state, tag: headers.get("ETag") });
      return state;
    } catch (error) {
      if (known && (error as RatherError).isTransient) return known.state;
      throw error;
    }
  }

  const stage =
    (last: StageName) =>
    async (body: object = {}) =>
      (await sendAsUser(`POST ${USER}/${last}`, { path, body } as never)).reply as never;

  return {
    answer: (answer) => queue.add({ answer: withId(answer) }, knownErasure()),
    undo: async (id) => queue.add({ undo: checkId(id, "id") }, knownErasure()),
    flush: queue.flush,
    pending: queue.pending,
    weights,
    rankOnDevice: async (items, context) =>
      rankItems((await folder.read<Cached>("state"))?.state ?? (await weights()), items, context),
    question: stage("question"),
    rank: stage("rank"),
    render: stage("render"),
    sliders: stage("sliders"),
    solve: stage("solve"),
    async erase() {
      await folder.remove(await folder.list());
      // Waits for an answer that is on its way, which would otherwise start the user again.
      await queue.flush();
      await send(`DELETE ${USER}`, { path });
      writes++;
      await Promise.all(["erasure", "state"].map((name) => folder.keep(name, undefined)));
    },
  };
}

// One user of one model: their routes, their queue, and their cached weights.
import {
  type Action,
  createQueue,
  isInvalid,
  type Queued,
  type Refusal,
  type Since,
} from "./queue.ts";
import { rankItems, type Scorable } from "./scores.ts";
import { remember, type Served, withServedValues } from "./served.ts";
import { openFolder, type Storage } from "./storage.ts";
import { checkId, type ExtraHeaders, type RatherError, type Send, withId } from "./transport.ts";
import type {
  Answer,
  Answered,
  Asking,
  Body,
  Context,
  Question,
  Reply,
  State,
  UserPath,
} from "./types.ts";

export interface UserOptions extends Asking {
  /** Keeps the queue and the weights across restarts. Without it, they last as long as the client. */
  readonly storage?: Storage;
  /**
   * Takes over a queued answer or undo that the service refused for good, after its caller had gone.
   * Without it, or if it throws, the action is kept for `refused()`.
   */
  readonly onRefused?: (error: RatherError, action: Action) => unknown;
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
  /** Those that the service refused for good, and that the app has not dealt with. */
  refused(): Promise<Refusal[]>;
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
const QUEUED = "Rather-Queued";

interface Cached {
  readonly state: State;
  readonly tag?: string | null;
}

export function createUser(
  send: Send,
  path: { model: string; user: string },
  { storage, onRefused, ...query }: UserOptions & { storage: Storage },
): UserClient {
  const folder = openFolder(
    storage,
    `rather/${encodeURIComponent(path.model)}/${encodeURIComponent(path.user)}/`,
  );
  /** Raised by each write's reply, so that a read that it overtook does not replace it. */
  let writes = 0;

  /** For what can be fetched again, so a storage that throws is no failure. */
  const recall = <T>(name: string): Promise<T | undefined> =>
    folder.read<T>(name).catch(() => undefined);
  const forget = (...names: string[]): Promise<unknown> =>
    Promise.all(names.map((name) => folder.keep(name, undefined)));

  async function noteErasure(erasure: string | undefined): Promise<void> {
    if (erasure === (await recall("erasure"))) return;
    await Promise.all([folder.keep("erasure", erasure), forget("state")]);
  }

  async function noteServed(questions: readonly (Question | null)[]): Promise<void> {
    await folder.keep("served", remember(await recall("served"), questions));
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

  async function deliver(batch: readonly Queued[], waitingSince: Since): Promise<Answered> {
    const [{ action, erasure, served }] = batch;
    // Either header lets the service refuse what was said before an erasure. The first needs no clock.
    const headers: ExtraHeaders = (isRetry): ReturnType<ExtraHeaders> => {
      const since = waitingSince(isRetry);
      if (erasure) return { [ERASURE]: erasure };
      return since ? { [QUEUED]: `${since},${Date.now()}` } : undefined;
    };
    const post = (answers: Answer[]) =>
      sendAsUser(
        `POST ${USER}/answers`,
        { path, query, body: answers[1] ? answers : answers[0] },
        headers,
      );
    const sent = await ("undo" in action
      ? sendAsUser(
          `DELETE ${USER}/answers/{id}`,
          { path: { ...path, id: action.undo }, query },
          headers,
        )
      : post(batch.map((each) => each.served ?? (each.action as typeof action).answer)).catch(
          (error: RatherError) => {
            // The service may have this id already, from a try that lacked the served values.
            if (served && !batch[1] && isInvalid(error)) return post([action.answer]);
            throw error;
          },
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
    await Promise.all([folder.keep("state", { state }), noteServed([question])]);
    return reply;
  }

  const queue = createQueue(folder, deliver, onRefused);

  /** Every action waits for the same reads, so the queue has them in the order of the calls. */
  async function enqueue(action: Action): Promise<Answered | undefined> {
    const [erasure, shown] = await Promise.all([
      recall<string>("erasure"),
      recall<Served>("served"),
    ]);
    const served = "answer" in action ? withServedValues(action.answer, shown) : undefined;
    return queue.add({ action, erasure, served });
  }

  async function weights(): Promise<State> {
    const [known, before] = [await recall<Cached>("state"), writes];
    const condition = known?.tag ? { "If-None-Match": known.tag } : undefined;
    try {
      const { reply, headers } = await sendAsUser(`GET ${USER}/weights`, { path }, () => condition);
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
    answer: (answer) => enqueue({ answer: withId(answer) }),
    undo: async (id) => enqueue({ undo: checkId(id, "id") }),
    flush: queue.flush,
    pending: queue.pending,
    refused: queue.refused,
    weights,
    rankOnDevice: async (items, context) =>
      rankItems((await recall<Cached>("state"))?.state ?? (await weights()), items, context),
    async question(request) {
      const reply: Reply<`POST ${UserPath}/question`> = await stage("question")(request);
      await noteServed(reply.questions ?? [reply.question]);
      return reply;
    },
    rank: stage("rank"),
    render: stage("render"),
    sliders: stage("sliders"),
    solve: stage("solve"),
    async erase() {
      await queue.clear();
      await send(`DELETE ${USER}`, { path });
      writes++;
      await forget("erasure", "state", "served");
    },
  };
}

// One user of one model: their routes, their queue, and their cached weights.
import { afterRead, afterStep, type Cached } from "./cached.ts";
import { deliver, ERASURE } from "./delivery.ts";
import { createInterview } from "./interview.ts";
import { type Action, createQueue, type Queued, type Refusal, type Since } from "./queue.ts";
import { rankItems, type Scorable } from "./scores.ts";
import { remember, type Served, withServedValues } from "./served.ts";
import { openFolder, type Storage } from "./storage.ts";
import { checkId, type RatherError, type Send, withId } from "./transport.ts";
import {
  type Answer,
  type Answered,
  type Asking,
  type Body,
  type Context,
  type Question,
  type QuestionRequest,
  type Reply,
  type State,
  USER,
  type UserPath,
} from "./types.ts";

export interface UserOptions extends Asking {
  /** Whether questions come with those that follow them, for `nextQuestion`. True by default. */
  readonly ahead?: boolean;
  /** Keeps the queue and the weights across restarts. Without it, they last as long as the client. */
  readonly storage?: Storage;
  /**
   * Takes over a queued answer or undo that the service refused for good, after its caller had gone.
   * Without it, or if it throws, the action is kept for `refused()`.
   */
  readonly onRefused?: (error: RatherError, action: Action) => unknown;
}

type Asked = Reply<`POST ${UserPath}/question`>;
type StageName = "best" | "question" | "rank" | "render" | "sliders" | "solve";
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
  /** Ranks by the last weights that were seen, and makes a request only if it lacks some. */
  rankOnDevice<T extends Scorable>(
    items: readonly T[],
    context?: Context,
  ): Promise<(T & { score: number })[]>;
  /** The request, less its `count`, also shapes the question in each answer's reply from here on. */
  question: Stage<"question">;
  /** The question that follows the last answer. After a plain tap it does not wait for the network. */
  nextQuestion(): Promise<Question | null>;
  best: Stage<"best">;
  rank: Stage<"rank">;
  render: Stage<"render">;
  sliders: Stage<"sliders">;
  solve: Stage<"solve">;
  /** On the service and on the device. */
  erase(): Promise<void>;
}

export function createUser(
  send: Send,
  path: { model: string; user: string },
  { storage, onRefused, ahead = true, ...query }: UserOptions & { storage: Storage },
): UserClient {
  const folder = openFolder(
    storage,
    `rather/${encodeURIComponent(path.model)}/${encodeURIComponent(path.user)}/`,
  );
  /** Raised by each write's reply, so that a read that it overtook does not replace it. */
  let writes = 0;
  /** Answers and undos whose calls have not returned. */
  let underWay = 0;
  let lastRequest: QuestionRequest = {};
  const interview = createInterview();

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

  async function deliverAndNote(batch: readonly Queued[], since: Since): Promise<Answered> {
    const { count, ...request } = lastRequest;
    const next = { ...query, ahead, ...request };
    const { reply, headers } = await deliver({ send: sendAsUser, path, query, next }, batch, since);
    const {
      question,
      ids,
      followUp,
      ranking,
      attributes,
      positions,
      matrix,
      shapes,
      shapeCurves,
      unknown,
      ...state
    } = reply;
    writes++;
    const kept = afterStep(state, headers, state.partial && (await recall("state")));
    await Promise.all([folder.keep("state", kept), noteServed([question])]);
    return reply;
  }

  const queue = createQueue(folder, deliverAndNote, onRefused);

  /** Every action waits for the same reads, so the queue has them in the order of the calls. */
  async function enqueue(action: Action): Promise<Answered | undefined> {
    underWay++;
    const [erasure, shown] = await Promise.all([
      recall<string>("erasure"),
      recall<Served>("served"),
    ]);
    const served = "answer" in action ? withServedValues(action.answer, shown) : undefined;
    return queue.add({ action, erasure, served }).finally(() => underWay--);
  }

  async function weights(): Promise<State> {
    const [known, before] = [await recall<Cached>("state"), writes];
    const condition = known?.tag ? { "If-None-Match": known.tag } : undefined;
    try {
      const { reply, headers } = await sendAsUser(`GET ${USER}/weights`, { path }, () => condition);
      const state = reply ?? known?.state;
      if (writes === before) await folder.keep("state", afterRead(state, headers, known));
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

  function question(request: QuestionRequest = {}): Promise<Asked> {
    const { count, ...rest } = request;
    lastRequest = rest;
    // Such a question takes no account of the answers that the service has yet to get.
    const isEarly =
      underWay > 0 ||
      queue.pending().then(
        ({ length }) => length > 0,
        () => false,
      );
    const asked = stage("question")({ ...query, ahead: ahead && !count, ...request }).then(
      async (reply: Asked) => {
        await noteServed(reply.questions ?? [reply.question]);
        return reply;
      },
    );
    interview.expect(asked.then(async (reply) => ((await isEarly) ? null : reply.question)));
    return asked;
  }

  return {
    answer({ next, ...given }) {
      const answer = withId(given);
      lastRequest = next ?? lastRequest;
      const reply = enqueue({ answer });
      // A reply to several answers has the question that follows the last of them.
      const following = reply.then((to) =>
        to && to.ids.at(-1) !== answer.id ? null : to?.question,
      );
      interview.expect(following, next ? undefined : answer);
      return reply;
    },
    async undo(id) {
      // An undo has no body for a `next`, so the question in its reply may not suit the last request.
      interview.expect(Promise.resolve(null));
      return enqueue({ undo: checkId(id, "id") });
    },
    flush: queue.flush,
    pending: queue.pending,
    refused: queue.refused,
    weights,
    async rankOnDevice(items, context) {
      const known = (await recall<Cached>("state"))?.state;
      return rankItems(known && !known.partial ? known : await weights(), items, context);
    },
    question,
    async nextQuestion() {
      const known = await interview.next();
      if (known) {
        // It may be answered before the service has served it.
        noteServed([known]);
        return known;
      }
      await queue.catchUp();
      return (await question(lastRequest)).question;
    },
    best: stage("best"),
    rank: stage("rank"),
    render: stage("render"),
    sliders: stage("sliders"),
    solve: stage("solve"),
    async erase() {
      interview.expect(Promise.resolve(null));
      await queue.clear();
      await send(`DELETE ${USER}`, { path });
      writes++;
      await forget("erasure", "state", "served");
    },
  };
}

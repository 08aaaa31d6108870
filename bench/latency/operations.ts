// Everything that a user calls, as each interface spells it.
import { STRATEGY_NAMES } from "../../lib/ask/question.ts";
import type { Client, UserClient } from "../../lib/client/index.ts";
import { type Answer, createModel, readCatalog, type User } from "../../lib/index.ts";
import { LEARNERS, type Learner, type SimulatedUser, type World } from "./world.ts";

export type Request = [method: "GET" | "POST", path: string, body?: unknown];

/** One round of an operation. `library` does its set-up, and gives what is timed. */
export interface Round {
  readonly library: () => () => unknown;
  readonly http: () => Request;
  readonly client: (client: Client) => () => Promise<unknown>;
}

export interface Operation {
  readonly name: string;
  readonly learner: Learner;
  /** Whether it adds to its user's log. */
  readonly appends?: boolean;
  /** Of the size's rounds. */
  readonly share?: number;
  readonly round: (world: World, user: SimulatedUser) => Round;
}

/** For a call that the library's user and the client's both have. */
function ofUser<Body>(
  world: World,
  { id, history }: SimulatedUser,
  learner: Learner,
  route: [method: Request[0], last: string],
  body: () => Body,
  call: (user: User | UserClient, body: Body) => unknown,
  asking = {},
): Round {
  return {
    library: () => {
      const user = world.library(learner).user(id);
      user.answer(history);
      const sent = body();
      return () => call(user, sent);
    },
    http: () => [route[0], `/v1/models/${world.modelId()}/users/${id}/${route[1]}`, body()],
    client: (client) => {
      const [user, sent] = [client.user(world.modelId(), id, asking), body()];
      return async () => call(user, sent);
    },
  };
}

const ANSWERS = LEARNERS.flatMap((learner) =>
  STRATEGY_NAMES.map(
    (strategy): Operation => ({
      name: `answer: ${learner}, ${strategy}`,
      learner,
      appends: true,
      share: strategy === "information" ? 1 : 1 / 3,
      round: (world, simulated) =>
        ofUser(
          world,
          simulated,
          learner,
          ["POST", `answers?strategy=${strategy}`],
          simulated.next,
          (user, answer) =>
            "state" in user ? user.answer(answer, { strategy }) : user.answer(answer),
          { strategy },
        ),
    }),
  ),
);

const learner = "max-margin";
const COMPARED = 5;
const BULK_SHARE = 1 / 20;

/** Other items each time, so that the matrix is not the last round's. */
function someItems({ items, random }: World): string[] {
  const start = Math.floor(random() * (items.length - COMPARED));
  return items.slice(start, start + COMPARED).map(({ id }) => id);
}

export const OPERATIONS: Operation[] = [
  ...ANSWERS,
  {
    name: "weights",
    learner,
    round: (world, simulated) =>
      ofUser(
        world,
        simulated,
        learner,
        ["GET", "weights"],
        () => undefined,
        (user) => ("state" in user ? user.state() : user.weights()),
      ),
  },
  {
    name: "rank, top 10",
    learner,
    round: (world, simulated) =>
      ofUser(
        world,
        simulated,
        learner,
        ["POST", "rank"],
        () => ({ limit: 10 }),
        (user, body) => user.rank(body),
      ),
  },
  {
    name: "render",
    learner,
    round: (world, simulated) =>
      ofUser(
        world,
        simulated,
        learner,
        ["POST", "render"],
        () => ({ layout: "screen" }),
        (user, body) => user.render(body),
      ),
  },
  {
    name: "slider move, 5 items",
    learner,
    appends: true,
    round: (world, simulated) => {
      const move = (): Answer => ({
        type: "slider",
        attribute: world.attributes[0].name,
        to: 100 * world.random(),
        items: someItems(world),
      });
      return ofUser(world, simulated, learner, ["POST", "answers"], move, (user, answer) =>
        user.answer(answer),
      );
    },
  },
  {
    name: "trade-offs, 5 items",
    learner,
    round: (world) => {
      const path = { model: world.modelId() };
      return {
        library: () => () => world.library(learner).tradeoffs({ items: someItems(world) }),
        http: () => ["POST", `/v1/models/${path.model}/tradeoffs`, { items: someItems(world) }],
        client: (client) => () =>
          client.call("POST /v1/models/{model}/tradeoffs", {
            path,
            body: { items: someItems(world) },
          }),
      };
    },
  },
  {
    name: "CSV import",
    learner,
    share: BULK_SHARE,
    round: (world) => {
      const [{ csv }, path, definition] = [
        world,
        { model: world.modelId("imported") },
        world.definition(),
      ];
      const bytes = new TextEncoder().encode(csv);
      return {
        library: () => () =>
          createModel(definition, { items: readCatalog(bytes, { definition }).items }),
        http: () => ["POST", `/v1/models/${path.model}/items`, csv],
        client: (client) => () => client.call("POST /v1/models/{model}/items", { path, csv }),
      };
    },
  },
  {
    name: "population fit, 100 users",
    learner,
    share: BULK_SHARE,
    round: (world) => {
      const path = { model: world.modelId("crowd") };
      return {
        library: () => {
          const model = createModel(world.definition("bayesian"));
          const logs = world.population.map((answers) => {
            const user = model.user("member");
            user.answer(answers);
            return user.log();
          });
          return () => model.fitPopulation(logs);
        },
        http: () => ["POST", `/v1/models/${path.model}/population`, {}],
        client: (client) => () => client.call("POST /v1/models/{model}/population", { path }),
      };
    },
  },
];

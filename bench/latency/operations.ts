// Everything that a user calls, as each interface spells it.
import { STRATEGY_NAMES } from "../../lib/ask/question.ts";
import type { Client, UserClient } from "../../lib/client/index.ts";
import {
  type Answer,
  createModel,
  type Log,
  type Model,
  readCatalog,
  type User,
} from "../../lib/index.ts";
import {
  DIALS,
  LEARNERS,
  type Learner,
  LISTENER,
  type SimulatedUser,
  type World,
} from "./world.ts";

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
  asking: object = { ahead: false },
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
          { strategy, ahead: false },
        ),
    }),
  ),
);

const learner = "bayesian";
const COMPARED = 5;
const BULK_SHARE = 1 / 20;

/** Other items each time, so that the matrix is not the last round's. */
function someItems({ items, random }: World, count = COMPARED): string[] {
  const start = Math.floor(random() * (items.length - count));
  return items.slice(start, start + count).map(({ id }) => id);
}

function answering(name: string, answer: (world: World, user: SimulatedUser) => Answer): Operation {
  return {
    name,
    learner,
    appends: true,
    share: 1 / 3,
    round: (world, simulated) =>
      ofUser(
        world,
        simulated,
        learner,
        ["POST", "answers"],
        () => answer(world, simulated),
        (user, sent) => user.answer(sent),
      ),
  };
}

function reading(
  name: string,
  route: [method: Request[0], last: string],
  body: (world: World) => object | undefined,
  call: (user: User | UserClient, body: never) => unknown,
): Operation {
  return {
    name,
    learner,
    round: (world, simulated) =>
      ofUser(world, simulated, learner, route, () => body(world) as never, call),
  };
}

function ranking(name: string, request: (world: World) => object): Operation {
  const body = (world: World) => ({ limit: 10, ...request(world) });
  return reading(name, ["POST", "rank"], body, (user, sent) => user.rank(sent));
}

/** For a call on the model that has everyone's answers. */
function onCrowd(
  name: string,
  last: "population" | "evaluation",
  call: (model: Model, logs: Log[]) => unknown,
): Operation {
  return {
    name,
    learner,
    share: BULK_SHARE,
    round: (world) => {
      const path = { model: world.modelId("crowd") };
      return {
        library: () => {
          const model = createModel(world.definition(learner));
          const logs = world.population.map((answers) => {
            const user = model.user("member");
            user.answer(answers);
            return user.log();
          });
          return () => call(model, logs);
        },
        http: () => ["POST", `/v1/models/${path.model}/${last}`, {}],
        client: (client) => () => client.call(`POST /v1/models/{model}/${last}`, { path }),
      };
    },
  };
}

const tuning = (last: "question" | "best"): Operation => ({
  name: `${last}, ${DIALS.length} dials`,
  learner,
  share: 1 / 3,
  round: (world) => ({
    library: () => {
      const user = createModel({ attributes: DIALS }).user(LISTENER);
      user.answer(world.taps);
      return () => user[last]();
    },
    http: () => ["POST", `/v1/models/${world.modelId("dials")}/users/${LISTENER}/${last}`, {}],
    client: (client) => () =>
      client.user(world.modelId("dials"), LISTENER, { ahead: false })[last](),
  }),
});

export const OPERATIONS: Operation[] = [
  ...ANSWERS,
  answering("answer, with `ahead`", (_, user) => ({ ...user.next(), next: { ahead: true } })),
  answering("like, with the next card", (world) => ({
    type: "like",
    item: someItems(world)[0],
    next: { size: 1 },
  })),
  answering("rating", (world) => ({ type: "rating", item: someItems(world)[0], value: 4 })),
  answering("click, in a list of 20", (world) => ({
    type: "click",
    options: someItems(world, 20),
    chosen: 6,
  })),
  reading(
    "weights",
    ["GET", "weights"],
    () => undefined,
    (user) => ("state" in user ? user.state() : user.weights()),
  ),
  ranking("rank, top 10", () => ({})),
  ranking("rank, filtered", ({ attributes, random }) => ({
    where: { [attributes[0].name]: { lte: 300 + 400 * random() } },
    unseen: true,
  })),
  ranking("rank, diverse", () => ({ diversity: 0.5 })),
  tuning("question"),
  tuning("best"),
  reading(
    "render",
    ["POST", "render"],
    () => ({ layout: "screen" }),
    (user, body) => user.render(body),
  ),
  answering("slider move, 5 items", (world) => ({
    type: "slider",
    attribute: world.attributes[0].name,
    to: 100 * world.random(),
    items: someItems(world),
  })),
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
  onCrowd("population fit, 100 users", "population", (model, logs) => model.fitPopulation(logs)),
  onCrowd("evaluation, 100 users", "evaluation", (model, logs) => model.evaluate(logs)),
];

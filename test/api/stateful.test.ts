// Random lives of a few users, against a model that is only lists of answers.
import * as fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { fitHistories, createShop as openShop } from "../../bench/simulated/session.ts";
import { fitUser } from "../../lib/learn/user.ts";
import { describeWeights } from "../../lib/model/weights.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import { dumpAll, startAfresh } from "./databases.ts";
import { ATTRIBUTES, choice, createShop, ITEMS, spreadOver } from "./service.ts";

const USERS = ["ann", "bo", "cy", "di"];
const DEFINITIONS = [
  { attributes: ATTRIBUTES, learner: "max-margin" },
  { attributes: ATTRIBUTES, learner: "bayesian" },
  {
    attributes: ATTRIBUTES.map((each) =>
      each.name === "screen" ? { ...each, range: [0, 10] } : each,
    ),
    learner: "bayesian",
  },
];
const PAIRS = ITEMS.flatMap((one) =>
  ITEMS.filter((other) => other !== one).map((other) => [one, other]),
);

class Expected {
  definition = DEFINITIONS[0];
  population = null;
  users = new Map();
  billed = 0;

  add(id, entry) {
    if (!this.users.has(id)) this.users.set(id, { log: [], version: 0 });
    const user = this.users.get(id);
    user.log.push(entry);
    user.version++;
  }

  find(user, id) {
    return this.users.get(user)?.log.find((entry) => entry.id === id);
  }

  answer(user, id, pair) {
    const known = this.find(user, id);
    if (known) return known.pair === pair ? 200 : 409;
    this.add(user, { id, pair, stands: true });
    this.billed++;
    return 200;
  }

  undo(user, id) {
    const known = this.find(user, id);
    if (known?.stands) this.users.get(user).version++;
    if (known) known.stands = false;
    return known ? 200 : 404;
  }

  merge(user, from) {
    if (user === from) return 422;
    const source = this.users.get(from);
    for (const entry of source?.log ?? []) {
      // An answer is the same one wherever it has the id that it was sent with and the same pair.
      const [sentAs] = entry.id.split("~");
      const marked = `${sentAs}~${entry.pair}`;
      const same = [sentAs, marked].find((id) => this.find(user, id)?.pair === entry.pair);
      const id = this.find(user, entry.id) ? marked : entry.id;
      if (!same) this.add(user, { ...entry, id });
      else if (!entry.stands) this.undo(user, same);
    }
    this.users.delete(from);
    return 200;
  }

  history(user) {
    const standing = (this.users.get(user)?.log ?? []).filter(({ stands }) => stands);
    return standing.map(({ id, pair }) => choice(...PAIRS[pair], id));
  }

  async refit() {
    const { model } = openShop(this.definition, ITEMS);
    const histories = [...this.users.keys()].map((user) => this.history(user));
    this.population = await fitHistories(model, histories);
  }

  state(user) {
    const { version = 0 } = this.users.get(user) ?? {};
    const { model } = openShop(this.definition, ITEMS, this.population);
    const history = this.history(user);
    return {
      version,
      answers: history.length,
      ...describeWeights(model, fitUser(model, history)),
    };
  }
}

const user = fc.constantFrom(...USERS);
const id = fc.constantFrom("1", "2", "3", "4", "5");
const step = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(fc.constant("answer"), user, id, fc.nat(3)) },
  { weight: 2, arbitrary: fc.tuple(fc.constant("undo"), user, id) },
  { weight: 2, arbitrary: fc.tuple(fc.constant("retry"), fc.nat()) },
  { weight: 2, arbitrary: fc.tuple(fc.constant("merge"), user, user) },
  fc.tuple(fc.constant("erase"), user),
  fc.tuple(fc.constant("change"), fc.nat(DEFINITIONS.length - 1)),
  fc.constant(["refit"]),
  fc.constant(["restart"]),
);

/** Fits add their users up in another order. */
const roughly = (value) =>
  typeof value === "number"
    ? expect.closeTo(value, 5)
    : Object.fromEntries(Object.entries(value).map(([key, each]) => [key, roughly(each)]));

async function live(steps) {
  const shop = await createShop(DEFINITIONS[0]);
  const expected = new Expected();
  const done = [];
  const actions = {
    answer: async (user, id, pair) => [
      await shop.send(
        "POST",
        `/users/${user}/answers`,
        choice(...PAIRS[pair].map((item) => item.id), id),
      ),
      expected.answer(user, id, pair),
    ],
    undo: async (user, id) => [
      await shop.send("DELETE", `/users/${user}/answers/${id}`),
      expected.undo(user, id),
    ],
    merge: async (user, from) => [
      await shop.send("POST", `/users/${user}/merge`, { from }),
      expected.merge(user, from),
    ],
    erase: async (user) => {
      expected.users.delete(user);
      return [await shop.send("DELETE", `/users/${user}`), 204];
    },
    change: async (index) => {
      expected.definition = DEFINITIONS[index];
      return [await shop.send("PUT", "", expected.definition), 200];
    },
    refit: async () => {
      await expected.refit();
      return [await shop.send("POST", "/population"), 200];
    },
  };
  // A population takes ten users.
  for (let k = 0; k < 10; k++) await actions.answer(`bystander${k}`, "1", k % 5);
  for (const each of steps) {
    const [name, ...parameters] =
      each[0] === "retry" ? (done[each[1] % done.length] ?? ["restart"]) : each;
    if (name === "restart") forgetAll();
    else {
      const [reply, status] = await actions[name](...parameters);
      expect(reply.status).toBe(status);
      done.push([name, ...parameters]);
    }
    for (const user of USERS)
      expect(await shop.ok("GET", `/users/${user}/weights`)).toMatchObject(
        roughly(expected.state(user)),
      );
  }
  for (const user of USERS) {
    const { answers } = await shop.ok("GET", `/users/${user}/export`);
    const shown = (log) =>
      log.map(({ id, options }) => [id.split("~")[0], options.map((option) => option.id)]);
    expect(shown(answers)).toEqual(shown(expected.history(user)));
  }
  expect(await shop.billed()).toBe(expected.billed);
  expect((await shop.ok("GET", "/users")).users.map(({ id }) => id)).toEqual(
    [...expected.users.keys()].sort(),
  );
}

describe.each([1, 3])("on %i databases", (count) => {
  beforeAll(async () => {
    await startAfresh();
    await spreadOver(count);
  });

  it("the service agrees with the model after every step", async () => {
    const lives = fc.array(step, { minLength: 30, maxLength: 50 });
    await fc.assert(fc.asyncProperty(lives, live), {
      seed: 6 + count,
      numRuns: 12,
      endOnFailure: true,
    });
    const used = (await dumpAll()).filter(({ users }) =>
      users.some(({ id }) => USERS.includes(id)),
    );
    expect(used).toHaveLength(count);
  });
});

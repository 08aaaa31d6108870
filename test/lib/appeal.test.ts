// What is learned of single items, tags and open categories, and how a device scores by it.
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { rankItems } from "../../lib/client/scores.ts";
import { createModel } from "../../lib/index.ts";
import { seededRandom, shuffle } from "../../lib/math/random.ts";
import { CONTEXTS, markets } from "./markets.ts";

const idsOf = (items) => items.map(({ id }) => id);
const plain = (count) => Array.from({ length: count }, (_, k) => ({ id: `i${k}` }));
const over = (first, second) => ({ type: "choice", options: [first, second], chosen: 0 });

it("a device gets the library's scores from the state", async () => {
  const contexts = fc.constantFrom("night", "valueOf", { valueOf: 0.25, night: 0.75 });
  const learners = fc.constantFrom("bayesian", "max-margin");
  await fc.assert(
    fc.asyncProperty(
      markets,
      learners,
      contexts,
      fc.boolean(),
      async ({ attributes, items }, learner, situation, hasCrowd) => {
        const [definition, context] = [
          { attributes, learner, contexts: CONTEXTS },
          { constructor: situation },
        ];
        const [a, b, c, d] = idsOf(items);
        const answers = [
          over(a, b),
          { type: "like", item: c },
          { type: "rating", item: d, value: 2 },
          { type: "click", options: [d, b, c], chosen: 1 },
        ].map((answer) => ({ ...answer, context }));
        const first = createModel(definition, { items });
        const member = first.user("member");
        member.answer(answers);
        const population = hasCrowd
          ? await first.fitPopulation(Array(12).fill(member.log()))
          : undefined;
        const user = createModel(definition, { items, population }).user("u");
        user.answer(answers.slice(0, 2));
        const served = user.rank({ context, explain: true, values: true }).items;
        for (const given of [items, served]) {
          const scores = new Map(
            rankItems(user.state(), given, context).map(({ id, score }) => [id, score]),
          );
          for (const { id, score } of served) expect(scores.get(id)).toBeCloseTo(score, 9);
        }
        for (const { score, explain } of served)
          expect(Object.values(explain).reduce((sum, share) => sum + share, 0)).toBeCloseTo(
            score,
            9,
          );
      },
    ),
    { seed: 3, numRuns: 60 },
  );
});

describe.each(["bayesian", "max-margin"])("plain items, with the %s learner", (learner) => {
  it.each([6, 7, 20, 50, 200])(
    "follow a consistent chain of %d, in whatever order it is told",
    (count) => {
      const random = seededRandom(`${count}`);
      const chain = shuffle(idsOf(plain(count)), random);
      const links = chain.slice(1).map((worse, at) => over(chain[at], worse));
      const model = createModel({ attributes: [], learner }, { items: plain(count) });
      for (const answers of [links, links.toReversed(), shuffle(links, random)]) {
        const user = model.user("u");
        user.answer(answers);
        expect(idsOf(user.rank().items)).toEqual(chain);
      }
    },
  );

  it("are asked about until one person's list is sorted", () => {
    const user = createModel({ attributes: [], learner }, { items: plain(6) }).user("u");
    for (let { question } = user.question(), turn = 0; question && turn < 40; turn++) {
      const [first, second] = idsOf(question.options).sort();
      ({ question } = user.answer(over(first, second)));
    }
    expect(idsOf(user.rank().items)).toEqual(idsOf(plain(6)));
  });

  it("come to a newcomer in the crowd's order", async () => {
    const [definition, items, random] = [
      { attributes: [], learner },
      plain(6),
      seededRandom("votes"),
    ];
    const model = createModel(definition, { items });
    const logs = Array.from({ length: 40 }, (_, voter) => {
      const user = model.user(`u${voter}`);
      user.answer(
        [1, 2, 3, 4, 5].map(() =>
          over(...shuffle(idsOf(items), random).slice(0, 2).sort().reverse()),
        ),
      );
      return user.log();
    });
    const population = await model.fitPopulation(logs);
    const { items: ranked } = createModel(definition, { items, population }).user("new").rank();
    expect(idsOf(ranked)).toEqual(idsOf(items).reverse());
  });
});

it.each([40, 300])("a crowd's questions spread over all of %d plain items", (count) => {
  const model = createModel({ attributes: [] }, { items: plain(count) });
  const firsts = Array.from(
    { length: 40 },
    (_, voter) => model.user(`u${voter}`).question().question,
  );
  expect(new Set(firsts.flatMap(({ options }) => idsOf(options))).size).toBeGreaterThan(25);
});

it("learns among thousands of tags and makes, and takes values that it has never seen", () => {
  const attributes = [
    { name: "make", type: "category" },
    { name: "tags", type: "tags" },
  ];
  const items = plain(6000).map(({ id }, k) => ({
    id,
    values: { make: `make${k % 3000}`, tags: [`rare${k % 2999}`, `common${k % 7}`] },
  }));
  const user = createModel({ attributes }, { items }).user("u");
  user.answer(
    items.slice(0, 35).map(({ id }, k) => ({ type: k % 7 === 3 ? "like" : "dislike", item: id })),
  );
  const top = user.rank({ unseen: true, limit: 10, values: true }).items;
  for (const { values } of top) expect(values.tags).toContain("common3");
  const stranger = (make) => ({ values: { make, tags: ["unheard of"] } });
  user.answer(over(stranger("new"), stranger("newer")));
  const ranked = user.rank({ items: [stranger("newer"), stranger("newest"), stranger("new")] });
  expect(ranked.items.map(({ index }) => index)).toEqual([2, 1, 0]);
});

it("learns plain items that come with each request, and are in no catalog", () => {
  const user = createModel({ attributes: [] }).user("u");
  const [a, b] = ["a", "b"].map((id) => ({ id, values: {} }));
  user.answer(over(b, a));
  expect(idsOf(user.rank({ items: [a, b] }).items)).toEqual(["b", "a"]);
});

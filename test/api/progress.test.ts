import { describe, expect, it } from "vitest";
import { bestIndex, drawItems, drawTaste, makeAttributes } from "../../bench/simulated/world.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { createShop, ITEMS } from "./service.ts";

const random = seededRandom("progress");
const attributes = makeAttributes(6);
const items = drawItems(attributes, 100, random);
const taste = drawTaste(attributes, random);

/** Answers until `isOver`, and gives the last reply. */
async function converse(shop, answer, isOver = ({ done }) => done) {
  let step = await shop.ok("POST", "/users/u/question");
  for (let asked = 0; asked < 60 && !isOver(step); asked++) {
    step = await shop.ok("POST", "/users/u/answers", {
      options: step.question.options,
      ...answer(step.question.options),
    });
  }
  return step;
}

const truthful = (options) => ({ type: "choice", chosen: bestIndex(taste, options) });

describe.each(["max-margin", "bayesian"])("with the %s learner", (learner) => {
  it("a truthful user becomes confident, and a question still comes", async () => {
    const shop = await createShop({ attributes, learner }, items);
    const { question, ids, ...state } = await converse(shop, truthful);
    expect(state.doneBecause).toBe("confident");
    expect(state.confidence).toBeGreaterThanOrEqual(0.95);
    expect(question.options).toHaveLength(2);
    expect(await shop.ok("GET", "/users/u/weights")).toEqual(state);
  });

  it("someone who always taps the left one is done in the end", async () => {
    const shop = await createShop({ attributes, learner, doneAt: 1 }, items);
    expect(await converse(shop, () => ({ type: "choice", chosen: 0 }))).toMatchObject({
      done: true,
    });
  });
});

it("someone who skips all is done after 5, and is asked no more after 30", async () => {
  const shop = await createShop({ attributes }, items);
  const skip = () => ({ type: "skip" });
  expect(await converse(shop, skip)).toMatchObject({ answers: 5, doneBecause: "skipping" });
  expect(await converse(shop, skip, ({ question }) => !question)).toMatchObject({
    answers: 30,
    question: null,
  });
});

it("a lower doneAt is done sooner", async () => {
  const answersAt = async (doneAt) =>
    (await converse(await createShop({ attributes, doneAt }, items), truthful)).answers;
  expect(await answersAt(0.8)).toBeLessThan(await answersAt(0.99));
});

it("confidence is about the candidates of the request", async () => {
  const { ok } = await createShop();
  const dearer = { values: { ...ITEMS[0].values, price: 800 } };
  const settled = await ok("POST", "/users/u/question", { items: ["a", dearer] });
  expect(settled).toMatchObject({ question: null, done: true });
  expect(settled.confidence).toBeGreaterThan((await ok("POST", "/users/u/question")).confidence);
});

it.each([2, 3, 4, 5])("a batch of questions with %i options repeats no pair", async (size) => {
  const { ok } = await createShop({ attributes }, items);
  const { question, questions } = await ok("POST", "/users/u/question", { size, count: 8 });
  expect(questions[0]).toEqual(question);
  const pairs = questions.flatMap(({ options }) =>
    options.flatMap((left, i) =>
      options.slice(0, i).map((right) => [left.id, right.id].sort().join()),
    ),
  );
  expect(new Set(pairs).size).toBe((8 * size * (size - 1)) / 2);
  const answers = questions.map(({ options }) => ({ options, ...truthful(options) }));
  expect(
    (await ok("POST", `/users/u/answers?size=${size}`, answers)).question.options,
  ).toHaveLength(size);
});

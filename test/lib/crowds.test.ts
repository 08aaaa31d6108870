import { expect, it } from "vitest";
import { createModel } from "../../lib/index.ts";
import { randomIndex, randomNormal, seededRandom } from "../../lib/math/random.ts";

it("learns items' appeal from raters, in a model with one attribute", async () => {
  const random = seededRandom("raters");
  const definition = { attributes: [{ name: "year", type: "number" }] };
  const items = Array.from({ length: 40 }, (_, k) => ({ id: `${k}`, values: { year: random() } }));
  const model = createModel(definition, { items });
  const logs = Array.from({ length: 60 }, (_, rater) => {
    const user = model.user(`u${rater}`);
    const rate = (k) => {
      const stars = Math.round((k < 10 ? 4.3 : 3) + 0.6 * randomNormal(random));
      return { type: "rating", item: `${k}`, value: Math.max(1, Math.min(5, stars)) };
    };
    user.answer(Array.from({ length: 15 }, () => rate(randomIndex(40, random))));
    return user.log();
  });
  const population = await model.fitPopulation(logs);
  const top = createModel(definition, { items, population }).user("new").rank({ limit: 10 });
  expect(top.items.filter(({ id }) => Number(id) >= 10)).toEqual([]);
});

function listen(model, id, wanted, taps) {
  const user = model.user(id);
  const seen = [];
  for (let { question } = user.question(); question && seen.length < taps; ) {
    const [first, second] = question.options.map(({ values }) => Math.abs(values.heat - wanted));
    const chosen = Number(second < first);
    const reply = user.answer({ type: "choice", options: question.options, chosen });
    seen.push({ done: reply.doneBecause, error: Math.abs(user.best().values.heat - wanted) });
    question = reply.question;
  }
  return { user, seen };
}

it("finds the setting of a user who is unlike a close crowd, and is not confident before", async () => {
  const definition = { attributes: [{ name: "heat", type: "number", range: [10, 30] }] };
  const own = createModel(definition);
  const logs = Array.from({ length: 40 }, (_, k) =>
    listen(own, `u${k}`, 23 + (k % 3), 8).user.log(),
  );
  const model = createModel(definition, { population: await own.fitPopulation(logs) });
  for (const wanted of [14, 19]) {
    const { seen } = listen(model, "unusual", wanted, 20);
    expect(seen.at(-1).error).toBeLessThan(1.5);
    expect(seen.filter(({ done, error }) => done === "confident" && error > 2)).toEqual([]);
  }
});

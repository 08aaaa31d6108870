// A swiping app passes the number of answers that learning reads.
import { expect, it } from "vitest";
import { createModel } from "../../lib/index.ts";
import { LIMITS } from "../../lib/limits.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import { choice, createShop } from "./service.ts";

const SWIPED = LIMITS.historyAnswers + 100;
const definition = { attributes: [{ name: "size", type: "number" }] };
const items = Array.from({ length: SWIPED + 8 }, (_, k) => ({
  id: `i${k}`,
  values: { size: k % 97 },
}));
const ids = items.map(({ id }) => id);
const swipe = (item, k = 0) => ({ id: item, type: k % 97 > 48 ? "like" : "dislike", item });

it("cards and `unseen` know every answer, in the service as in the library", async () => {
  const shop = await createShop(definition, items);
  const local = createModel(definition, { items }).user("u");
  const [paired, left] = [ids.slice(SWIPED, SWIPED + 4), ids.slice(SWIPED + 4)];
  const oldest = [
    choice(paired[0], paired[1], "pair"),
    { id: "swap", type: "critique", before: paired[2], after: paired[3] },
    { id: "reset", type: "slider-reset" },
  ];
  const swipes = ids.slice(0, SWIPED).map(swipe);
  for (const answers of [oldest, swipes.slice(0, 600), swipes.slice(600)]) {
    await shop.ok("POST", "/users/u/answers", answers);
    local.answer(answers);
  }
  const unseen = async () =>
    (await shop.ok("POST", "/users/u/rank", { unseen: true })).items.map(({ id }) => id).sort();
  expect(await unseen()).toEqual(left);
  expect((await shop.ok("POST", "/users/u/question", {})).question.options).toHaveLength(2);

  await shop.ok("DELETE", "/users/u/answers/i0");
  local.undo("i0");
  expect(await unseen()).toEqual(["i0", ...left]);

  const next = { size: 1, ahead: true };
  const cards = [];
  let { question } = await shop.ok("POST", "/users/u/question", next);
  while (question && cards.length < 20) {
    const [{ id }] = question.options;
    if (cards.push(id) === 3) forgetAll();
    const [answer, [foreseen]] = [{ type: "like", item: id, next }, question.ahead];
    ({ question } = await shop.ok("POST", "/users/u/answers", answer));
    expect(question?.options).toEqual(foreseen?.options);
    expect(local.answer(answer).question?.options).toEqual(question?.options);
  }
  expect(cards.sort()).toEqual(["i0", ...paired, ...left]);
  expect(await unseen()).toEqual([]);
});

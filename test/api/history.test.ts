import { expect, it } from "vitest";
import { LIMITS } from "../../lib/limits.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import { choice, createShop } from "./service.ts";

it("skips push no other answer out of what learning reads, warm or cold", async () => {
  const { ok } = await createShop();
  const answer = (answers) => ok("POST", "/users/u/answers", answers);
  const { weights } = await answer(Array(30).fill(choice("b", "a")));
  const skips = Array(LIMITS.historyAnswers).fill({ type: "skip", options: ["c", "d"] });
  await answer(skips);
  const { ids, question, ...warm } = await answer(skips);
  expect(warm.weights).toEqual(weights);
  forgetAll();
  expect(await ok("POST", "/users/u/solve")).toMatchObject(warm);
});

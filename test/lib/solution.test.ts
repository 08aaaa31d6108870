import { expect, it } from "vitest";
import { EXAMPLES } from "../../examples/index.ts";
import { createModel } from "../../lib/index.ts";

function userOf({ model, items }) {
  return createModel(model, { items }).user("me");
}

function answer(user, count, merit, context) {
  for (let left = count; left > 0; left--) {
    const { options } = user.question({ context }).question;
    const chosen = Number(merit(options[1].values) > merit(options[0].values));
    user.answer({ type: "choice", options, chosen, context });
  }
}

it("gives the importances and the progress of one context", () => {
  const user = userOf(EXAMPLES.notifications);
  const urgent = { activity: "driving", urgency: "urgent" };
  answer(user, 8, ({ minutesLate }) => -minutesLate, urgent);
  const [own, overall] = [user.solve({ context: urgent }), user.solve()];
  expect(own.importance.minutesLate).toBeGreaterThan(overall.importance.minutesLate);
  expect(own.confidence).toBe(user.question({ context: urgent }).confidence);
  expect(() => user.solve({ context: { ...urgent, urgency: "dire" } })).toThrow(/dire/);
});

it("puts a band around each curve, which narrows against its height as answers come", () => {
  const { model, items } = EXAMPLES.phones;
  const user = userOf({ model: { ...model, learner: "bayesian" }, items });
  function doubt() {
    const { curves, curveRange } = user.solve();
    const scores = curves.price.map(([, score]) => score);
    const widths = curveRange.price.map(([value, low, high], at) => {
      expect(value).toBe(curves.price[at][0]);
      expect(low <= scores[at] && scores[at] <= high).toBe(true);
      return high - low;
    });
    return Math.max(...widths) / (Math.max(...scores) - Math.min(...scores));
  }
  const before = doubt();
  answer(user, 15, ({ price }) => -price);
  expect(doubt()).toBeLessThan(0.8 * before);
});

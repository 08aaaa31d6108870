import { expect, it } from "vitest";
import { drawChoices } from "../../bench/latency/sizes.ts";
import { drawItems, makeAttributes } from "../../bench/simulated/world.ts";
import { fitUser } from "../../lib/learn/user.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { createModel } from "../../lib/model/model.ts";
import { describeWeights } from "../../lib/model/weights.ts";
import { importanceRanges } from "../../lib/rank/importance.ts";

it.each(["bayesian", "max-margin"])(
  "%s importances lie in ranges that narrow with answers",
  (learner) => {
    const random = seededRandom("importance");
    const attributes = makeAttributes(6);
    const model = createModel({ attributes, learner });
    const history = drawChoices(attributes, drawItems(attributes, 100, random), 300, random).map(
      (choice, id) => ({ ...choice, id: String(id) }),
    );
    const widths = [3, 30, 300].map((count) => {
      const fit = fitUser(model, history.slice(0, count));
      const { importance } = describeWeights(model, fit.weights);
      const ranges = Object.entries(importanceRanges(model, fit));
      for (const [name, [low, high]] of ranges)
        expect([0, low, importance[name], high, 1]).toEqual(
          [0, low, importance[name], high, 1].sort((a, b) => a - b),
        );
      return ranges.reduce((total, [, [low, high]]) => total + high - low, 0);
    });
    expect(widths[1]).toBeLessThan(widths[0]);
    expect(widths[2]).toBeLessThan(widths[1] / 2);
  },
);

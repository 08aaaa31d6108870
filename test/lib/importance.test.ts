import { expect, it } from "vitest";
import { mean } from "../../bench/report.ts";
import { withSlip } from "../../bench/simulated/session.ts";
import {
  bestIndex,
  drawItems,
  drawTaste,
  makeAttributes,
  utility,
} from "../../bench/simulated/world.ts";
import { createModel } from "../../lib/index.ts";
import { seededRandom, shuffle } from "../../lib/math/random.ts";

const attributes = makeAttributes(6).map((each) =>
  each.range ? { ...each, shape: "line" } : each,
);

/** Each attribute's share of how far the true utility moves over the items. */
function trueImportance(taste, items) {
  const deviations = attributes.map(({ name }) => {
    const shares = items.map(({ values }) => utility({ [name]: taste[name] }, values));
    return Math.sqrt(mean(shares.map((share) => (share - mean(shares)) ** 2)));
  });
  return deviations.map((each) => each / (mean(deviations) * deviations.length));
}

function measure(learner, answers) {
  const random = seededRandom(`importance ${answers}`);
  const items = drawItems(attributes, 100, random);
  const model = createModel({ attributes, learner }, { items });
  const cases = Array.from({ length: 60 }, () => {
    const taste = drawTaste(attributes, random);
    const user = model.user("u");
    user.answer(
      Array.from({ length: answers }, () => {
        const options = shuffle(items, random).slice(0, 2);
        return {
          type: "choice",
          options,
          chosen: withSlip(bestIndex(taste, options), 2, 0.05, random),
        };
      }),
    );
    const ranges = Object.values(user.solve().importanceRange);
    return trueImportance(taste, items).map((truth, at) => {
      const [low, high] = ranges[at];
      return { covers: Number(low <= truth && truth <= high), width: high - low };
    });
  }).flat();
  return {
    coverage: mean(cases.map(({ covers }) => covers)),
    width: mean(cases.map(({ width }) => width)),
  };
}

it.each(["bayesian", "max-margin"])(
  "%s ranges hold the true importance about 80% of the time, and narrow with answers",
  (learner) => {
    const [early, late] = [10, 60].map((answers) => measure(learner, answers));
    for (const { coverage } of [early, late]) expect(Math.abs(coverage - 0.8)).toBeLessThan(0.12);
    expect(late.width).toBeLessThan(0.75 * early.width);
  },
);

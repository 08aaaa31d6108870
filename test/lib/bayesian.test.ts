import { describe, expect, it } from "vitest";
import { measureCalibration } from "../../bench/learning/calibration.ts";
import { errorOf, sampleMoments } from "../../bench/learning/metropolis.ts";
import { mean } from "../../bench/report.ts";
import { withSlip } from "../../bench/simulated/session.ts";
import { bestIndex, drawItems, drawTaste, makeAttributes } from "../../bench/simulated/world.ts";
import { FAMILIES, makeCase } from "../../bench/solver/cases.ts";
import { allOf } from "../../lib/candidates/select.ts";
import { learnBelief } from "../../lib/learn/bayesian/learner.ts";
import { historyConstraints } from "../../lib/learn/constraints.ts";
import { solve } from "../../lib/learn/solve.ts";
import { diagonal } from "../../lib/math/matrix.ts";
import { inverseMills, normalCdf } from "../../lib/math/normal.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { Catalog } from "../../lib/model/catalog.ts";
import { createModel } from "../../lib/model/model.ts";
import { rankCandidates } from "../../lib/stages/rank.ts";

const attributes = makeAttributes(6);
const model = createModel({ learner: "bayesian", attributes });

function simulate(seed, answers, size, slipRate) {
  const random = seededRandom(seed);
  const taste = drawTaste(attributes, random);
  return Array.from({ length: answers }, (_, id) => {
    const options = drawItems(attributes, size, random);
    return {
      id: String(id),
      type: "choice",
      options,
      chosen: withSlip(bestIndex(taste, options), size, slipRate, random),
    };
  });
}

it("has the normal distribution of R's pnorm, far into the tail", () => {
  const expected = [
    [-8, 6.220960574e-16],
    [-3.6, 1.591085902e-4],
    [-1, 0.1586552539],
    [2.5, 0.9937903347],
  ];
  for (const [z, chance] of expected) expect(normalCdf(z) / chance).toBeCloseTo(1, 8);
  expect(inverseMills(-100)).toBeCloseTo(100.009998, 6);
});

describe("expectation propagation", () => {
  it.each([
    ["pairs", simulate("pairs", 12, 2, 0)],
    ["choices among four", simulate("fours", 6, 4, 0)],
    ["ties", simulate("ties", 4, 2, 0).map((answer) => ({ ...answer, type: "tie" }))],
  ])("agrees with a Metropolis run on %s", (_, history) => {
    const constraints = historyConstraints(model, history);
    const [truth] = sampleMoments(model, constraints, [300_000], seededRandom("chain"));
    const belief = learnBelief(model, constraints);
    expect(errorOf(belief.mean, truth)).toBeLessThan(0.12);
    expect(errorOf(model.prior.weights, truth)).toBeGreaterThan(0.2);
    const widths = Array.from(
      diagonal(belief.covariance),
      (variance, k) => Math.sqrt(variance) / truth.deviation[k],
    );
    expect(Math.abs(mean(widths) - 1)).toBeLessThan(0.12);
  });

  it.each(FAMILIES)("stays finite, with positive variances, on %s answers", (family) => {
    for (let index = 0; index < 60; index++) {
      const spec = {
        seed: `finite${index}`,
        family,
        factors: 1 + (index % 20),
        answers: 5 * index,
        varied: true,
      };
      const { model: own, constraints } = makeCase(spec);
      const belief = learnBelief(own, constraints);
      expect(belief.mean.every(Number.isFinite)).toBe(true);
      expect(Math.min(...diagonal(belief.covariance))).toBeGreaterThan(0);
    }
  });

  it("tells a careless user from a careful one", () => {
    const slipRate = (rate) =>
      solve(model, historyConstraints(model, simulate("care", 150, 2, rate))).belief.slipRate;
    expect(slipRate(0)).toBeLessThan(0.03);
    expect(slipRate(0.3)).toBeGreaterThan(0.15);
  });
});

describe.each(["bayesian", "max-margin"])("with the %s learner", (learner) => {
  const own = createModel({ learner, attributes });

  it("80% picks happen 75 to 85% of the time, and the regret at done is under 0.07", () => {
    const { happened, regrets } = measureCalibration(
      { learner, attributes },
      "calibration test",
      150,
      40,
      0.05,
    );
    expect(happened.length).toBeGreaterThan(400);
    expect(Math.abs(mean(happened) - 0.8)).toBeLessThan(0.05);
    expect(regrets.length).toBeGreaterThan(140);
    expect(mean(regrets)).toBeLessThan(0.07);
  });

  it.each([1, 2, 100, 3000])("the probabilities of %i items add up to 1", (count) => {
    const fit = solve(own, historyConstraints(own, simulate("sum", 8, 3, 0)));
    const catalog = Catalog.of(attributes, drawItems(attributes, count, seededRandom("sum")));
    for (const noneOffered of [false, true]) {
      const { items, none = 0 } = rankCandidates(own, allOf(catalog), fit, { noneOffered });
      expect(items.reduce((total, { probability }) => total + probability, none)).toBeCloseTo(1, 9);
    }
  });

  it("the higher score of a pair is the likelier pick", () => {
    const fit = solve(own, historyConstraints(own, simulate("centre", 8, 2, 0.2)));
    for (const { options } of simulate("pairs", 200, 2, 0)) {
      expect(
        rankCandidates(own, allOf(Catalog.of(attributes, options)), fit, {}).items[0].probability,
      ).toBeGreaterThan(0.5);
    }
  });
});

import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { drawItems, makeAttributes, utility } from "../../bench/simulated/world.ts";
import { historyConstraints } from "../../lib/learn/constraints.ts";
import { solve } from "../../lib/learn/solve.ts";
import { LIMITS } from "../../lib/limits.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { createModel } from "../../lib/model/model.ts";
import { describeWeights } from "../../lib/model/weights.ts";
import { couldPrefer, shops } from "./arbitrary.ts";

const ranking = (options, id = "x") => ({ id, type: "ranking", options });

function learnWith(learner, { definition }, history) {
  const attributes = definition.attributes.map((each) => ({ ...each, shape: "line" }));
  const model = createModel({ ...definition, attributes, learner });
  return describeWeights(model, solve(model, historyConstraints(model, history))).weights;
}

function lead(weights, [winner, loser]) {
  return utility(weights, winner.values) - utility(weights, loser.values);
}

const openPairs = shops(2, 2).filter(({ model, items }) => couldPrefer(model, ...items));

it("max-margin follows a first answer, unless it goes against every stated direction", async () => {
  const property = fc.property(openPairs, ({ model, items }) => {
    expect(lead(learnWith("max-margin", model, [ranking(items)]), items)).toBeGreaterThan(0);
  });
  await fc.assert(property, { seed: 3, numRuns: 1000 });
});

describe.each(["max-margin", "bayesian"])("the %s learner", (learner) => {
  const learn = (model, history) => learnWith(learner, model, history);

  it("moves toward an answer that it did not expect", async () => {
    const property = fc.property(openPairs, ({ model, items }) => {
      const before = lead(learn(model, []), items);
      fc.pre(before <= 0);
      expect(lead(learn(model, [ranking(items)]), items)).toBeGreaterThan(before);
    });
    await fc.assert(property, { seed: 8, numRuns: 300 });
  });

  it("follows the majority of contradictory answers, and narrows the gap of a tie", () => {
    const model = { definition: { attributes: makeAttributes(6) } };
    for (let seed = 0; seed < 50; seed++) {
      const items = drawItems(model.definition.attributes, 2, seededRandom(String(seed)));
      const tie = { id: "tie", type: "tie", options: items };
      expect(Math.abs(lead(learn(model, [tie]), items))).toBeLessThan(
        Math.abs(lead(learn(model, []), items)),
      );
      const history = [ranking(items.toReversed()), ...Array(4).fill(ranking(items))];
      expect(lead(learn(model, history), items)).toBeGreaterThan(0);
    }
  });

  it("keeps to the stated directions, whatever it is told", async () => {
    const property = fc.property(shops(3, 10), ({ model, items }) => {
      const weights = learn(model, [ranking(items), ranking(items)]);
      for (const left of items) {
        for (const right of items.filter((each) => !couldPrefer(model, left, each))) {
          expect(utility(weights, left.values)).toBeLessThanOrEqual(
            utility(weights, right.values) + 1e-9,
          );
        }
      }
    });
    await fc.assert(property, { seed: 4, numRuns: 200 });
  });

  it("is not overturned by one slip on a lopsided pair", () => {
    const attributes = ["x", "y"].map((name) => ({
      name,
      type: "number",
      better: "higher",
      range: [0, 1],
    }));
    const point = (x, y) => ({ values: { x, y } });
    const history = [
      ...Array(8).fill(ranking([point(1, 0), point(0, 1)])),
      ranking([point(0, 0.01), point(1, 0)]),
    ];
    const weights = learn({ definition: { attributes } }, history);
    expect(weights.x).toBeGreaterThan(weights.y);
  });

  it("gives weights that come back unchanged as presets", async () => {
    const property = fc.property(shops(4, 4), ({ model, items }) => {
      const weights = learn(model, [ranking(items)]);
      const preset = learn({ definition: { ...model.definition, prior: { weights } } }, []);
      for (const { values } of items)
        expect(utility(preset, values)).toBeCloseTo(utility(weights, values), 8);
    });
    await fc.assert(property, { seed: 5, numRuns: 200 });
  });
});

it("takes whole answers, the newest first, up to the limit on constraints", () => {
  const model = createModel({ attributes: [{ name: "x", type: "number", range: [0, 9] }] });
  const options = Array.from({ length: 10 }, (_, x) => ({ values: { x } }));
  const constraints = historyConstraints(
    model,
    Array.from({ length: 300 }, (_, i) => ranking(options, String(i))),
  );
  const fitting = Math.floor(LIMITS.constraints / 9);
  expect(constraints).toHaveLength(9 * fitting);
  expect([constraints[0].answer, constraints.at(-1).answer]).toEqual([
    String(300 - fitting),
    "299",
  ]);
});

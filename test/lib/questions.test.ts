import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { nextQuestions, STRATEGY_NAMES } from "../../lib/ask/question.ts";
import { allOf } from "../../lib/candidates/select.ts";
import { historyConstraints } from "../../lib/learn/constraints.ts";
import { solve } from "../../lib/learn/solve.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { Catalog } from "../../lib/model/catalog.ts";
import { createModel } from "../../lib/model/model.ts";
import { bestPlaces } from "../../lib/rank/scores.ts";
import { couldPrefer, shops } from "./arbitrary.ts";

function ask(model, items, history, strategy) {
  const constraints = historyConstraints(model, history);
  const request = {
    strategy,
    history,
    answerCount: history.length,
    constraints,
    id: "u",
    fit: solve(model, constraints),
  };
  return (
    nextQuestions(
      model,
      { sets: () => [allOf(Catalog.of(model.definition.attributes, items))] },
      request,
      seededRandom(String(history.length)),
    )[0] ?? null
  );
}

const plane = createModel({
  learner: "max-margin",
  attributes: ["x", "y", "z"].map((name) => ({
    name,
    type: "number",
    better: "higher",
    range: [0, 1],
    shape: "line",
  })),
});
const point = (id, x, y, z = 0) => ({ id, values: { x, y, z } });
const idsOf = ({ options }) => options.map(({ id }) => id).sort();

describe.each(STRATEGY_NAMES)("the %s strategy", (strategy) => {
  it.each(["skip", "choice", "tie"])(
    "asks only open pairs, and ends, when every answer is a %s",
    async (type) => {
      const property = fc.property(shops(0, 7), ({ model, items }) => {
        const isOpen = (left, right) =>
          couldPrefer(model, left, right) && couldPrefer(model, right, left);
        const history = [];
        const asked = [];
        let question = ask(model, items, history, strategy);
        while (question) {
          expect(isOpen(...question.options)).toBe(true);
          const repeats = asked.filter((pair) => pair === idsOf(question).join()).length;
          // Only a choice can be contradicted, and so come once more.
          expect(repeats).toBeLessThanOrEqual(type === "choice" ? 1 : 0);
          asked.push(idsOf(question).join());
          history.push({ id: String(history.length), type, options: question.options, chosen: 0 });
          question = ask(model, items, history, strategy);
        }
        expect(asked.length > 0).toBe(
          items.some((left) => items.some((right) => isOpen(left, right))),
        );
      });
      await fc.assert(property, { seed: 6, numRuns: 60 });
    },
  );

  it("does not bring a skipped pair back when its items are edited", () => {
    const history = [{ id: "x", type: "skip", options: [point("a", 1, 0), point("b", 0, 1)] }];
    expect(ask(plane, [point("b", 0, 0.9), point("a", 0.8, 0)], history, strategy)).toBeNull();
  });

  it("asks a pair again only to settle a contradiction", () => {
    const items = [point("a", 1, 0), point("b", 0, 1)];
    const choice = (options) => ({ id: "x", type: "choice", options, chosen: 0 });
    const against = Array(4).fill(choice([point("c", 0, 0.5), point("d", 0.9, 0)]));
    expect(ask(plane, items, [choice(items)], strategy)).toBeNull();
    expect(idsOf(ask(plane, items, [choice(items), ...against], strategy))).toEqual(["a", "b"]);
    expect(
      ask(plane, items, [choice(items), ...against, ...against, choice(items)], strategy),
    ).toBeNull();
  });

  it("still asks about two options that a choice passed over", () => {
    const items = [point("a", 1, 0), point("b", 0, 1), point("c", 0, 0, 1)];
    const history = [{ id: "x", type: "choice", options: items, chosen: 1 }];
    expect(idsOf(ask(plane, items, history, strategy))).toEqual(["a", "c"]);
  });
});

describe("the weight-based strategy", () => {
  it("asks the pair whose hyperplane is nearest the weights", () => {
    const items = [point("a", 1, 0), point("b", 0.1, 0.95), point("c", 0.3, 0.3)];
    expect(idsOf(ask(plane, items, [], "weight-based"))).toEqual(["a", "b"]);
  });

  it("turns to the dimensions that fewer answers cut", () => {
    const items = [point("a", 0.5, 0), point("b", 0, 0.5), point("c", 0, 0, 0.4)];
    const history = Array(3).fill({
      id: "x",
      type: "tie",
      options: [point("d", 1, 0), point("e", 0, 1)],
    });
    expect(idsOf(ask(plane, items, [], "weight-based"))).not.toContain("c");
    expect(idsOf(ask(plane, items, history, "weight-based"))).toContain("c");
  });
});

it("the outcome-based strategy sets the leader against the runner-up", () => {
  const items = [
    point("a", 0.3, 0.31),
    point("b", 1, 0.2),
    point("c", 0.31, 0.3),
    point("d", 0, 0.9),
  ];
  expect(idsOf(ask(plane, items, [], "outcome-based"))).toEqual(["b", "d"]);
});

it("the information strategy spreads a batch over what is unknown", () => {
  const line = { type: "number", range: [0, 1], shape: "line" };
  const model = createModel({ attributes: ["x", "y", "z"].map((name) => ({ name, ...line })) });
  const items = [0, 1, 0.99, 0.98].flatMap((x) => [point(`x${x}`, x, 0), point(`y${x}`, x, 0.85)]);
  const request = {
    count: 2,
    history: [],
    answerCount: 0,
    constraints: [],
    id: "u",
    fit: solve(model, []),
  };
  const angles = nextQuestions(
    model,
    { sets: () => [allOf(Catalog.of(model.definition.attributes, items))] },
    request,
    seededRandom("batch"),
  ).map(({ options: [left, right] }) =>
    Math.atan2(left.values.y - right.values.y, left.values.x - right.values.x),
  );
  expect(Math.abs(Math.sin(angles[0] - angles[1]))).toBeGreaterThan(0.5);
});

it("finds the best rows as a stable sort would", async () => {
  const scores = fc.array(fc.integer({ min: -5, max: 5 }), { maxLength: 200, size: "max" });
  const property = fc.property(scores, fc.integer({ min: 1, max: 30 }), (values, limit) => {
    const sorted = [...values.keys()].sort((left, right) => values[right] - values[left]);
    expect(bestPlaces(Float64Array.from(values), limit)).toEqual(sorted.slice(0, limit));
  });
  await fc.assert(property, { seed: 7 });
});

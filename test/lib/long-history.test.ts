// A long history in a wide model, whose middle is learned once and kept.
import { expect, it } from "vitest";
import { drawChoices } from "../../bench/latency/sizes.ts";
import { createShop } from "../../bench/simulated/session.ts";
import { drawItems, makeAttributes } from "../../bench/simulated/world.ts";
import { learnBelief } from "../../lib/learn/bayesian/learner.ts";
import { historyConstraints } from "../../lib/learn/constraints.ts";
import { solve } from "../../lib/learn/solve.ts";
import { settledSpan } from "../../lib/learn/span.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { dot } from "../../lib/math/vector.ts";
import { takeSteps } from "../../lib/work.ts";

const random = seededRandom("long history");
const attributes = makeAttributes(30);
const items = drawItems(attributes, 500, random);
const { model } = createShop({ learner: "bayesian", attributes }, items);
const drawHistory = (name, count) =>
  drawChoices(attributes, items, count, random).map((each, at) => ({ ...each, id: name + at }));
const [first, second] = [drawHistory("first", 1000), drawHistory("second", 700)];

const fitOf = (history) => solve(model, historyConstraints(model, history));

/** The share of the answers that the weights agree with. */
function agreement(weights, history) {
  const constraints = historyConstraints(model, history);
  return (
    constraints.filter(({ difference }) => dot(weights, difference) > 0).length / history.length
  );
}

it("gives the same fit whatever was learned before, as the window slides or an answer is undone", () => {
  const histories = [0, 1, 2, 30, 31].map((start) => first.slice(start, start + 500));
  for (const history of [...histories, histories.at(-1).toSpliced(250, 1)]) {
    expect(settledSpan(historyConstraints(model, history))).toBeDefined();
    expect(fitOf(history)).toEqual(fitOf(structuredClone(history)));
  }
});

it("foresees answers as well as learning it all at once, for under half the work", () => {
  const [history, later] = [first.slice(0, 600), first.slice(600)];
  takeSteps();
  const whole = learnBelief(model, historyConstraints(model, history));
  const wholeSteps = takeSteps();
  const steps = [596, 597, 598, 599, 600].map((count) => {
    fitOf(first.slice(0, count));
    return takeSteps();
  });
  expect(steps.sort((left, right) => left - right)[2]).toBeLessThan(wholeSteps / 2);
  expect(agreement(fitOf(history).weights, later)).toBeGreaterThan(
    agreement(whole.mean, later) - 0.015,
  );
});

it.each([50, 300])("finds a change of mind that came %i answers ago", (since) => {
  const fit = fitOf([...first.slice(0, 500), ...second.slice(0, since)]);
  expect(Math.abs(fit.constraintCount - since)).toBeLessThan(20);
  expect(agreement(fit.weights, second.slice(300))).toBeGreaterThan(0.75);
  expect(fitOf(first.slice(0, 500 + since)).constraintCount).toBe(500 + since);
});

import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { solve as solveYalps } from "yalps";
import { FAMILIES, makeCase } from "../../bench/solver/cases.ts";
import { PEERS } from "../../bench/solver/peers.ts";
import { objectiveOf, wholeProgram } from "../../bench/solver/reference.ts";
import { learnMaxMargin } from "../../lib/learn/max-margin/learner.ts";

vi.mock("yalps", { spy: true });

function excessOverHighs(problem, weights) {
  const optimum = PEERS.HiGHS(wholeProgram(problem, "weights"))();
  return Math.abs(objectiveOf(problem, weights) - optimum) / (1 + optimum);
}

function cases(family) {
  return fc
    .record({
      seed: fc.uuid(),
      family,
      factors: fc.integer({ min: 1, max: 40 }),
      answers: fc.integer({ min: 1, max: 150 }),
      varied: fc.boolean(),
    })
    .map(makeCase);
}

describe("the max-margin learner", () => {
  it.each(FAMILIES)("reaches HiGHS's objective on %s answers", async (family) => {
    const property = fc.property(cases(fc.constant(family)), (problem) => {
      const { weights, verified } = learnMaxMargin(problem.model, problem.constraints);
      expect(verified).toBe(true);
      expect(excessOverHighs(problem, weights)).toBeLessThan(1e-6);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it("gives the same weights for the same answers in another order", async () => {
    const property = fc.property(cases(fc.constantFrom(...FAMILIES)), ({ model, constraints }) => {
      expect(learnMaxMargin(model, constraints.toReversed())).toEqual(
        learnMaxMargin(model, constraints),
      );
    });
    await fc.assert(property, { seed: 2, numRuns: 60 });
  });

  it.each([
    ["reaches its pivot cap", () => ({ status: "cycled", result: Number.NaN, variables: [] })],
    [
      "reports a cost that its point does not have",
      (solution) => ({ ...solution, result: solution.result * 0.9 }),
    ],
  ])("says so, and is still close to the optimum, when YALPS %s", async (_, corrupt) => {
    const actual = await vi.importActual("yalps");
    const problem = makeCase({
      seed: "failure",
      family: "contradictory",
      factors: 12,
      answers: 60,
    });
    await vi.mocked(solveYalps).withImplementation(
      (...parameters) => corrupt(actual.solve(...parameters)),
      async () => {
        const { weights, verified } = learnMaxMargin(problem.model, problem.constraints);
        expect(verified).toBe(false);
        expect(excessOverHighs(problem, weights)).toBeLessThan(1e-6);
      },
    );
  });
});

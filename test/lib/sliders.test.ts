import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { doubleLoop, largestGap } from "../../bench/sliders/reference.ts";
import { drawMarket, movesNeeded } from "../../bench/sliders/shoppers.ts";
import { LIMITS } from "../../lib/limits.ts";
import { randomIndex, seededRandom } from "../../lib/math/random.ts";
import { moveSlider } from "../../lib/sliders/coupling.ts";
import { personalMatrix } from "../../lib/sliders/learning.ts";
import { tradeoffMatrix } from "../../lib/sliders/tradeoffs.ts";

const TRADEOFFS = [
  [1, -1, 0.5],
  [-0.8, 1, -0.25],
  [0.4, 0.1, 1],
];
const position = fc.double({ min: 0, max: 100, noNaN: true });

describe("the learning rule", () => {
  it("equals the paper's double loop", async () => {
    const delta = fc.integer({ min: -1000, max: 1000 }).map((tenths) => tenths / 10);
    const move = fc.record({ attribute: fc.nat(2), delta });
    const property = fc.property(fc.array(move, { maxLength: 60, size: "max" }), (moves) => {
      const gap = largestGap(personalMatrix(TRADEOFFS, moves), doubleLoop(TRADEOFFS, moves));
      expect(gap).toBeLessThan(1e-12);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("still equals it after the most moves that a history holds, with every slider on the scale", () => {
    const random = seededRandom("long");
    const tradeoffs = tradeoffMatrix("correlation", drawMarket(6, 5, random));
    const moves = [];
    let positions = tradeoffs.map(() => 50);
    while (moves.length < LIMITS.historyAnswers) {
      const [attribute, to] = [randomIndex(6, random), 100 * random()];
      moves.push({ attribute, delta: to - positions[attribute] });
      positions = moveSlider(positions, tradeoffs, attribute, to);
      expect(positions.every((each) => each >= 0 && each <= 100)).toBe(true);
    }
    const gap = largestGap(personalMatrix(tradeoffs, moves), doubleLoop(tradeoffs, moves));
    expect(gap).toBeLessThan(1e-10);
  });

  it.each([
    ["no moves", []],
    ["moves of one slider", [10, -30].map((delta) => ({ attribute: 1, delta }))],
    ["moves of zero", [0, 1, 2].map((attribute) => ({ attribute, delta: 0 }))],
  ])("learns nothing from %s", (_, moves) => {
    expect(personalMatrix(TRADEOFFS, moves)).toEqual(TRADEOFFS);
  });

  it("frees two sliders that correct each other, even when their deltas cancel", () => {
    const moves = [20, 20, -20, -20].map((delta, index) => ({ attribute: index % 2, delta }));
    expect(personalMatrix(TRADEOFFS, moves)).toEqual([[1, 0, 0.5], [0, 1, -0.25], TRADEOFFS[2]]);
  });

  it("lets a simulated shopper raise two perfect rivals, which R alone never does", () => {
    const rivals = [
      [1, -1],
      [-1, 1],
    ];
    expect(movesNeeded([80, 80], () => rivals)).toBe(Infinity);
    expect(movesNeeded([80, 80], (moves) => personalMatrix(rivals, moves))).toBe(3);
  });
});

describe("the coupling rule", () => {
  it("moves the others by the moved slider's row, as far as the ends", () => {
    expect(moveSlider([50, 50, 50], TRADEOFFS, 0, 70)).toEqual([70, 30, 60]);
    expect(moveSlider([10, 20, 90], TRADEOFFS, 0, 70)).toEqual([70, 0, 100]);
  });

  it("puts the moved slider exactly where it was put", async () => {
    const positions = fc.tuple(position, position, position);
    const property = fc.property(positions, fc.nat(2), position, (before, attribute, to) => {
      expect(moveSlider(Object.freeze(before), TRADEOFFS, attribute, to)[attribute]).toBe(to);
    });
    await fc.assert(property, { seed: 2, numRuns: 500 });
  });

  it("changes nothing on a move of zero", () => {
    expect(moveSlider([0.1, 33.3, 100], TRADEOFFS, 1, 33.3)).toEqual([0.1, 33.3, 100]);
  });
});

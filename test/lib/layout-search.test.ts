import * as fc from "fast-check";
import loadHighs from "highs";
import { describe, expect, it } from "vitest";
import { FAMILIES, makeCase, sweepScreens } from "../../bench/layout/cases.ts";
import { integerProgram } from "../../bench/layout/program.ts";
import { scoreRendering } from "../../bench/layout/score.ts";
import { compileLayout } from "../../lib/layout/layout.ts";
import { NothingFits, render } from "../../lib/layout/render.ts";
import { TooMuchWork, Work } from "../../lib/layout/search/work.ts";
import {
  chosen,
  isWithin,
  model,
  nodesOf,
  randomCase,
  renderings,
  scorer,
  sizeOf,
} from "./layout-oracle.ts";

const highs = await loadHighs();

const cases = fc
  .record({
    seed: fc.uuid(),
    nodeCount: fc.constantFrom(1, 3, 6, 10, 16, 30, 50),
    groupCount: fc.constantFrom(0, 1, 2, 3, 4),
    freeNodes: fc.constantFrom(2, 3, 4),
    grain: fc.constantFrom(1, 0.1, 0),
  })
  .map(randomCase);

function attempt(...parameters) {
  try {
    return render(...parameters);
  } catch (error) {
    return error;
  }
}

function leaf(id, ...options) {
  return {
    id,
    options: options.map(([id, width, a = 0]) => ({ id, width, height: 1, values: { a } })),
  };
}

function rowOf(width, ...children) {
  const options = [{ id: "row", arrange: "row", width: 0, height: 0, values: {} }];
  return compileLayout(model, {
    screen: { width, height: 1 },
    root: { id: "root", options, children },
  });
}

describe("rendering", () => {
  it("equals brute force, with groups, pins, traces and fractional sizes", async () => {
    const seen = { fitting: 0, squeezed: 0, unfitting: 0 };
    const property = fc.property(cases, ({ definition, weights, pins }) => {
      const { root, screen } = definition;
      const layout = compileLayout(model, definition);
      const result = attempt(layout, weights, { pins });
      const all = [...renderings(root, pins)];
      const fitting = all.filter((choices) => isWithin(sizeOf(root, choices), screen));
      if (fitting.length === 0) {
        seen.unfitting++;
        expect(result).toBeInstanceOf(NothingFits);
        const growth = ({ width, height }) =>
          Math.max(0, width - screen.width) + Math.max(0, height - screen.height);
        const { wouldFit } = result;
        expect(growth(wouldFit)).toBeCloseTo(
          Math.min(...all.map((each) => growth(sizeOf(root, each)))),
          8,
        );
        expect(all.some((choices) => isWithin(sizeOf(root, choices), wouldFit))).toBe(true);
        expect(() => render(layout, weights, { pins, screen: wouldFit })).not.toThrow();
        return;
      }
      const score = scorer(definition, weights);
      const best = Math.max(...fitting.map(score));
      seen[best < Math.max(...all.map(score)) ? "squeezed" : "fitting"]++;
      expect(fitting.map((each) => JSON.stringify(each, Object.keys(result.choices)))).toContain(
        JSON.stringify(result.choices),
      );
      expect(score(result.choices)).toBeCloseTo(best, 9);
      expect(result.score).toBeCloseTo(best, 9);
      expect(scoreRendering(layout, result.choices, weights)).toBeCloseTo(best, 9);
      expect(result.width).toBeCloseTo(sizeOf(root, result.choices).width, 9);
      expect(result.height).toBeCloseTo(sizeOf(root, result.choices).height, 9);
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
  });

  it.each(FAMILIES)("equals HiGHS on a %s layout that is too large for brute force", (family) => {
    const problem = makeCase("oracle", family, 36);
    for (const screen of sweepScreens(problem, 2)) {
      const { ObjectiveValue } = highs.solve(integerProgram(problem, screen), { mip_rel_gap: 0 });
      expect(render(problem.layout, problem.weights, { screen }).score).toBeCloseTo(
        ObjectiveValue,
        5,
      );
    }
  });

  it("keeps each box within its parent, and clear of its siblings in a row or a column", async () => {
    const property = fc.property(cases, ({ definition, weights }) => {
      const result = attempt(compileLayout(model, definition), weights);
      fc.pre(!(result instanceof NothingFits));
      const { boxes, choices } = result;
      expect(boxes[definition.root.id]).toMatchObject({ x: 0, y: 0 });
      for (const node of nodesOf(definition.root)) {
        for (const [start, side, adding] of [
          ["x", "width", "row"],
          ["y", "height", "column"],
        ]) {
          const box = boxes[node.id];
          expect(box[side]).toBeCloseTo(sizeOf(node, choices)[side], 9);
          let free = box[start];
          for (const child of node.children.map(({ id }) => boxes[id])) {
            expect(child[start]).toBeGreaterThan(free - 1e-9);
            expect(child[start] + child[side]).toBeLessThan(box[start] + box[side] + 1e-9);
            if (chosen(node, choices).arrange === adding) free = child[start] + child[side];
          }
        }
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 100 });
  });

  it("fits 0.1 and 0.2 in 0.3, but nothing larger", () => {
    const layout = rowOf(
      0.3,
      leaf("one", ["x", 0.1]),
      leaf("two", ["x", 0.2], ["y", 0.2000001, 1]),
    );
    expect(render(layout, Float64Array.of(1, 0))).toMatchObject({
      width: 0.3,
      choices: { two: "x" },
    });
  });

  it("breaks ties towards the earliest option that fits", () => {
    const layout = rowOf(
      5,
      leaf("one", ["huge", 9], ["large", 4], ["small", 1]),
      leaf("two", ["x", 1], ["y", 0]),
    );
    expect(render(layout, Float64Array.of(1, 0)).choices).toMatchObject({ one: "large", two: "x" });
  });
});

describe("the bound on work", () => {
  it("gives the best rendering or a refusal, wherever it is set", () => {
    const problem = makeCase("bound", "shared", 60);
    const request = { screen: sweepScreens(problem, 3)[4] };
    const work = new Work();
    const best = render(problem.layout, problem.weights, request, work);
    const within = (limits) => attempt(problem.layout, problem.weights, request, new Work(limits));
    expect(within({ steps: work.steps })).toEqual(best);
    for (const share of [0.01, 0.5, 0.9, 0.999]) {
      expect(within({ steps: share * work.steps })).toBeInstanceOf(TooMuchWork);
    }
    const results = Array.from({ length: 40 }, (_, step) =>
      within({ points: 1000 * 1.15 ** step }),
    );
    const served = results.filter((result) => !(result instanceof TooMuchWork));
    expect(results[0].message).toMatch(/limit of 1000 partial renderings/);
    expect(served.length).toBeGreaterThan(0);
    for (const { score } of served) expect(score).toBeCloseTo(best.score, 9);
  });

  it("refuses a subset-sum puzzle under the default limits", () => {
    const sizes = Array.from({ length: 80 }, (_, index) => Math.sqrt(index + 2.5));
    const leaves = sizes.map((size, index) => leaf(`n${index}`, ["out", 0], ["in", size, size]));
    const refusal = attempt(rowOf(250, ...leaves), Float64Array.of(1, 0));
    expect(refusal).toBeInstanceOf(TooMuchWork);
    expect(refusal.kind).toBe("invalid");
  });

  it.each([
    [1000, "panels"],
    [600, "shared"],
  ])("leaves room for %i nodes of %s", (nodes, family) => {
    const { layout, weights } = makeCase("large", family, nodes);
    const screen = { width: 1920, height: 1080 };
    const { choices, ...size } = render(layout, weights, { screen });
    expect(isWithin(sizeOf(layout.nodes[0], choices), screen)).toBe(true);
    expect(size.score).toBeLessThan(render(layout, weights).score);
    for (const { members } of layout.decisions) {
      expect(new Set(members.map((node) => choices[layout.nodes[node].id])).size).toBe(1);
    }
  });
});

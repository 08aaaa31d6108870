import { describe, expect, it } from "vitest";
import { makeCase, sweepScreens } from "../../bench/layout/cases.ts";
import { scoreRendering } from "../../bench/layout/score.ts";
import { suppleModel } from "../../examples/supple/index.ts";
import { INTERFACES, suppleLayout } from "../../examples/supple/interfaces.ts";
import { simulatedWeights, targetWeights } from "../../examples/supple/users.ts";
import { renderChange } from "../../lib/layout/change.ts";
import { layoutSchema } from "../../lib/layout/definition.ts";
import { checkLayout, compileLayout } from "../../lib/layout/layout.ts";
import { render } from "../../lib/layout/render.ts";
import { Work } from "../../lib/layout/search/work.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { definitionSchema } from "../../lib/model/definition.ts";
import { createModel } from "../../lib/model/model.ts";
import { unlessRefused } from "../../lib/problem.ts";

const model = createModel(definitionSchema.parse(suppleModel));
const LIGHTS = ["left", "center", "right"];

function compile(name, device, trace) {
  const definition = layoutSchema.parse({ ...suppleLayout(name, device), trace });
  checkLayout(model, definition);
  return compileLayout(model, definition);
}

function minding(...names) {
  const weights = targetWeights("pointer");
  for (const name of names) weights[model.encodings.find((each) => each.name === name).start] *= 10;
  return weights;
}

/** The kind of widget that each node gets. */
function classroom(weights, screen, trace) {
  const layout = compile("classroom", "pointer", trace);
  const { choices } = render(layout, weights, { screen });
  const kindOf = ({ id, options }) => options.find((each) => each.id === choices[id]).meta.widget;
  return Object.fromEntries(layout.nodes.map((node) => [node.id, kindOf(node)]));
}

const levelsOf = (kinds) => LIGHTS.map((light) => kinds[`${light}-level`]);
const hasPanes = (kind) => /tabs|pane/.test(kind);

describe("the classroom", () => {
  it("gives up sliders or the single pane on a narrow screen, whichever the user minds less", () => {
    const mindsTabs = minding("tabs", "paneMenu");
    const mindsMenus = minding("menu", "spinner");
    const [wide, narrow] = [900, 200].map((width) => ({ width, height: 120 }));
    for (const weights of [mindsTabs, mindsMenus]) {
      const kinds = classroom(weights, wide);
      expect(levelsOf(kinds)).toEqual(["slider", "slider", "slider"]);
      expect(Object.values(kinds).some(hasPanes)).toBe(false);
    }
    const withMenus = classroom(mindsTabs, narrow);
    expect(levelsOf(withMenus)).toEqual(["menu", "menu", "menu"]);
    expect(Object.values(withMenus).some(hasPanes)).toBe(false);
    const withTabs = classroom(mindsMenus, narrow);
    expect(levelsOf(withTabs)).toEqual(["slider", "slider", "slider"]);
    expect(withTabs.classroom).toMatch(/tabs/);
  });

  it("keeps the lights on one pane for a trace that walks through them", () => {
    const screen = { width: 240, height: 160 };
    const walk = LIGHTS.flatMap((light) => [`${light}-power`, `${light}-level`]);
    const weights = targetWeights("pointer");
    expect(hasPanes(classroom(weights, screen).lights)).toBe(true);
    const traced = classroom(weights, screen, [...walk, ...walk, ...walk]);
    expect(["lights", ...LIGHTS].some((id) => hasPanes(traced[id]))).toBe(false);
  });
});

describe.each(["pointer", "touch"])("the SUPPLE reconstruction on a %s device", (device) => {
  it("uses every factor in the two training interfaces", () => {
    const used = ["classroom", "search"].flatMap((name) => [
      ...compile(name, device).factors.indexes,
    ]);
    expect(new Set(used).size).toBe(model.encodings.length);
  });

  it.each(Object.keys(INTERFACES))("has a tight screen for %s, on which weights matter", (name) => {
    const layout = compile(name, device);
    const weights = targetWeights(device);
    const { score } = render(layout, weights);
    const roomy = render(layout, weights, { screen: { width: 1e6, height: 1e6 } });
    const untrained = render(layout, model.prior.weights);
    expect(score / roomy.score).toBeGreaterThan(1.2);
    expect(scoreRendering(layout, untrained.choices, weights) / score).toBeGreaterThan(1.2);
  });

  it("gives simulated users their own renderings, each at a positive cost", () => {
    const layout = compile("stereo", device);
    const random = seededRandom("users");
    const renderings = Array.from({ length: 20 }, () =>
      render(layout, simulatedWeights(device, random)),
    );
    expect(Math.max(...renderings.map(({ score }) => score))).toBeLessThan(0);
    expect(new Set(renderings.map(({ choices }) => JSON.stringify(choices))).size).toBeGreaterThan(
      5,
    );
  });
});

describe("a change of one node", () => {
  function changes(layout, weights, stride) {
    const present = render(layout, weights);
    return layout.options.flatMap(({ id: option }, at) => {
      const node = layout.nodes[layout.owners[at]].id;
      if (at % stride > 0) return [];
      const changed = renderChange(layout, weights, present, { node, option }, new Work());
      return { node, option, changed };
    });
  }

  it("gives the best rendering with that option, in a small layout", () => {
    const [layout, weights] = [compile("stereo", "touch"), targetWeights("touch")];
    for (const { node, option, changed } of changes(layout, weights, 5)) {
      const best = unlessRefused(() => render(layout, weights, { pins: { [node]: option } }));
      expect(changed?.score.toFixed(9)).toBe(best?.score.toFixed(9));
    }
  });

  it.each(["panels", "shared"])("gives a sound rendering of a large layout of %s", (family) => {
    const problem = makeCase("change", family, 200);
    const { weights } = problem;
    const layout = { ...problem.layout, screen: sweepScreens(problem, 2)[3] };
    const found = changes(layout, weights, 37).filter(({ changed }) => changed);
    for (const { node, option, changed } of found) {
      expect(changed.choices[node]).toBe(option);
      expect(render(layout, weights, { pins: changed.choices })).toEqual(changed);
    }
    expect(found.length).toBeGreaterThan(20);
  });
});

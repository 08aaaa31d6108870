import { describe, expect, it } from "vitest";
import { choicesSchema, layoutSchema } from "../../lib/layout/definition.ts";
import { checkLayout, compileLayout } from "../../lib/layout/layout.ts";
import { LAYOUT_LIMITS } from "../../lib/layout/limits.ts";
import { render } from "../../lib/layout/render.ts";
import { describeIssues } from "../../lib/model/issues.ts";
import { createModel } from "../../lib/model/model.ts";
import { model } from "./layout-oracle.ts";

const screen = { width: 10, height: 10 };
const weights = Float64Array.of(1, 0);

function option(id, more = {}) {
  return { id, width: 1, height: 1, values: {}, ...more };
}

function leaf(id, more = {}) {
  return { id, options: [option("x"), option("y", { values: { a: 1 } })], ...more };
}

function parent(id, ...children) {
  return { id, options: [option("all", { arrange: "stack", width: 0, height: 0 })], children };
}

function chain(depth) {
  let node = leaf("end");
  for (let level = 1; level < depth; level++) node = parent(`n${level}`, node);
  return node;
}

function leaves(count, more = {}) {
  return Array.from({ length: count }, (_, index) => leaf(`n${index}`, more));
}

function accept(root, more = {}) {
  const input = { screen, root, ...more };
  const { data, error } = layoutSchema.safeParse(input);
  if (error) throw describeIssues(error.issues, input);
  checkLayout(model, data);
  return compileLayout(model, data);
}

function problem(field, words) {
  return expect.objectContaining({
    name: "Problem",
    kind: "invalid",
    field,
    message: expect.stringContaining(words),
  });
}

describe("a layout's definition", () => {
  const six = [..."uvwxyz"].map((id) => option(id));
  it.each([
    ["root.children[1].id", "used twice", parent("top", leaf("one"), leaf("one"))],
    ["root.options[1].id", "used twice", leaf("one", { options: [option("x"), option("x")] })],
    ["root.options[0].arrange", "is missing", leaf("top", { children: [leaf("one")] })],
    [
      "root.children[1].group",
      "share no option",
      parent(
        "top",
        leaf("one", { group: "g" }),
        leaf("two", { group: "g", options: [option("z")] }),
      ),
    ],
    ["root.id", "__proto__", leaf("__proto__")],
    ["root.options", "at least 1", leaf("one", { options: [] })],
    ["root.options[0].width", "at least 0", leaf("one", { options: [option("x", { width: -1 })] })],
    [
      "root.children[0].options[0].values.c",
      "not an attribute",
      parent("top", leaf("one", { options: [option("x", { values: { c: 1 } })] })),
    ],
    ["root.children[0]", "must be an object", parent("top", null)],
    ["root", "is missing", undefined],
    ["root", "deep", chain(LAYOUT_LIMITS.depth + 1)],
    ["root", "deep", chain(100_000)],
    ["root", "nodes", parent("top", ...leaves(LAYOUT_LIMITS.nodes))],
    ["root", "options in all", parent("top", ...leaves(LAYOUT_LIMITS.nodes - 1, { options: six }))],
  ])("is refused at %s: %s", (field, words, root) => {
    expect(() => accept(root)).toThrow(problem(field, words));
  });

  it("is refused where its trace names no node", () => {
    expect(() => accept(leaf("one"), { trace: ["one", "two"] })).toThrow(
      problem("trace[1]", 'no node "two"'),
    );
  });

  it("renders at the limits on depth and on nodes, with a group for each two", () => {
    expect(render(accept(chain(LAYOUT_LIMITS.depth)), weights).score).toBe(1);
    const options = [option("x"), option("y", { width: 11, values: { a: 1 } })];
    const paired = leaves(LAYOUT_LIMITS.nodes - 1, { options }).map((node, index) => ({
      ...node,
      group: `g${index % 1000}`,
    }));
    expect(render(accept(parent("top", ...paired)), weights).score).toBe(0);
  });

  it("takes ids that every object inherits, and passes meta along", () => {
    const options = [option("__proto__", { meta: { widget: "dial" } }), option("valueOf")];
    const layout = accept(
      parent("toString", leaf("constructor", { options, group: "__proto__", meta: [1] })),
    );
    expect(render(layout, weights).choices).toEqual({ toString: "all", constructor: "__proto__" });
    expect(layout.nodes[1]).toMatchObject({
      meta: [1],
      options: [{ meta: { widget: "dial" } }, {}],
    });
  });

  it("still renders after the model changes, with no score for what it cannot read", () => {
    const root = leaf("one", {
      options: [
        option("x", { values: { a: 5, b: 1, gone: 9 } }),
        option("y", { values: { b: 2 } }),
      ],
    });
    const attributes = [
      { name: "a", type: "boolean" },
      { name: "b", type: "number" },
    ];
    const changed = createModel({ learner: "max-margin", attributes });
    expect(() => checkLayout(changed, { screen, root })).toThrow(
      problem("root.options[0].values.a", "true or false"),
    );
    expect(render(compileLayout(changed, { screen, root }), Float64Array.of(1, 1))).toMatchObject({
      score: 2,
      choices: { one: "y" },
    });
  });
});

describe("a trace", () => {
  it("counts uses, leaves, enters and switches, on top of 1", () => {
    const root = parent(
      "top",
      parent("left", leaf("a"), leaf("b")),
      parent("right", leaf("c")),
      leaf("d"),
    );
    const layout = accept(root, { trace: ["a", "b", "b", "c"] });
    const byId = Object.fromEntries(
      layout.nodes.map(({ id }, node) => [id, layout.traceWeights[node]]),
    );
    expect(byId).toEqual({ top: 2, left: 3, a: 2, b: 3, right: 2, c: 2, d: 1 });
  });
});

describe("pins", () => {
  const options = [option("x"), option("y"), option("wide", { width: 25 }), option("own")];
  const layout = accept(
    parent(
      "top",
      leaf("one", { group: "g", options }),
      leaf("two", { group: "g", options: options.slice(0, 3) }),
    ),
  );

  it("hold a whole group", () => {
    expect(render(layout, weights, { pins: { two: "y" } }).choices).toMatchObject({
      one: "y",
      two: "y",
    });
  });

  it.each([
    ["pins.three", "not a node", { three: "x" }],
    ["pins.__proto__", "not a node", JSON.parse('{"__proto__": "x"}')],
    ["pins.one", 'one of "x", "y"', { one: 7 }],
    ["pins.one", "not every node", { one: "own" }],
    ["pins.two", 'with "one", which is pinned to "x"', { one: "x", two: "y" }],
    ["screen", "25 x 10 would do", { one: "wide" }],
  ])("are refused at %s: %s", (field, words, pins) => {
    expect(() => render(layout, weights, { pins: choicesSchema.parse(pins) })).toThrow(
      problem(field, words),
    );
  });
});

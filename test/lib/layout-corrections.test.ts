import { describe, expect, it } from "vitest";
import { suppleModel } from "../../examples/supple/index.ts";
import { suppleLayout } from "../../examples/supple/interfaces.ts";
import { createModel } from "../../lib/index.ts";
import { randomIndex, seededRandom } from "../../lib/math/random.ts";
import { nodesOf } from "./layout-oracle.ts";

const override = (node, from, to) => ({ type: "critique", layout: "room", node, from, to });
const screenOf = (user, rest) => user.render({ layout: "room", ...rest });

function classroom(device = "pointer", definition = suppleModel) {
  const room = suppleLayout("classroom", device);
  const model = createModel(definition, { layouts: { room } });
  const seen = screenOf(model.user("new")).choices;
  const overrides = nodesOf(room.root).flatMap(({ id, options }) =>
    options.flatMap((option) => (option.id === seen[id] ? [] : override(id, seen[id], option.id))),
  );
  return { room, model, seen, overrides };
}

describe.each(["pointer", "touch"])("in the classroom on a %s device", (device) => {
  it("every override of every control holds, and the screen chosen after it comes back", () => {
    const { model, seen, overrides } = classroom(device);
    let cascades = 0;
    for (const [turn, critique] of overrides.entries()) {
      const user = model.user("me");
      const { followUp } = user.answer(critique);
      const fresh = model.user("me", user.log());
      expect(screenOf(fresh).choices[critique.node], JSON.stringify(critique)).toBe(critique.to);
      expect(fresh.solve().contradicted).toEqual([]);
      if (!followUp) continue;
      cascades++;
      expect(followUp.options[0].meta.choices).toEqual(seen);
      const chosen = turn % 2;
      user.answer({ type: "choice", options: followUp.options, chosen });
      expect(screenOf(user).choices).toEqual(followUp.options[chosen].meta.choices);
    }
    expect(overrides.length).toBeGreaterThan(100);
    expect(cascades).toBeGreaterThan(20);
  });
});

it("keeps to what a user last said, through any run of overrides, verdicts and undos", () => {
  const { room, model } = classroom("touch");
  const nodes = nodesOf(room.root);
  const random = seededRandom("corrections");
  const pick = (list) => list[randomIndex(list.length, random)];
  for (let run = 0; run < 4; run++) {
    const user = model.user("me");
    for (let turn = 0; turn < 15; turn++) {
      const before = screenOf(user);
      const { id: node, options } = pick(nodes);
      const to = pick(options.filter(({ id }) => id !== before.choices[node])).id;
      const { ids, followUp } = user.answer(override(node, before.choices[node], to));
      expect(screenOf(user).choices[node]).toBe(to);
      if (followUp) expect(followUp.options[0].meta).toEqual(before);
      if (followUp && random() < 0.7) {
        const chosen = pick([0, 1]);
        ids.push(...user.answer({ type: "choice", options: followUp.options, chosen }).ids);
        expect(screenOf(user).choices).toEqual(followUp.options[chosen].meta.choices);
      }
      if (random() < 0.8) continue;
      for (const id of ids) user.undo(id);
      expect(screenOf(user)).toEqual(before);
    }
  }
});

describe("an override", () => {
  const { model, seen, overrides } = classroom();
  // The same as "toggle" but for a cost, so no weights could prefer it.
  const small = override("screen", seen.screen, "toggle-under-label");

  it("is replaced by a newer one of its group, and comes back when that is undone", () => {
    const user = model.user("me");
    user.answer({ ...override("left-level", seen["left-level"], "field-under-label"), id: "a" });
    user.answer({ ...override("right-level", "field-under-label", "menu-under-label"), id: "b" });
    expect(screenOf(user).choices["left-level"]).toBe("menu-under-label");
    expect(screenOf(user).dropped).toBeUndefined();
    user.undo("b");
    expect(screenOf(user).choices["right-level"]).toBe("field-under-label");
    user.undo("a");
    expect(screenOf(user).choices).toEqual(seen);
  });

  it("gives way to a pin, to a newer one and to a small screen, and is then named", () => {
    const user = model.user("me");
    user.answer({ ...override("vent", seen.vent, "radio-row"), id: "wide" });
    user.answer({ ...override("left-level", seen["left-level"], "vertical-slider"), id: "tall" });
    expect(screenOf(user).choices).toMatchObject({
      vent: "radio-row",
      "left-level": "vertical-slider",
    });
    expect(screenOf(user, { pins: { vent: "menu" } })).toMatchObject({
      choices: { vent: "menu" },
      dropped: ["wide"],
    });
    expect(screenOf(user, { pins: { vent: "radio-row" } }).dropped).toBeUndefined();
    expect(screenOf(user, { screen: { width: 400, height: 100 } })).toMatchObject({
      choices: { vent: "radio-row" },
      dropped: ["tall"],
    });
    const pins = { classroom: "bare-row" };
    const { width } = screenOf(user, { pins, screen: { width: 1e4, height: 1e4 } });
    const squeezed = Array.from({ length: width / 20 }, (_, step) => {
      const screen = { width: width - 20 * step, height: 1e4 };
      return screen.width > 200 && screenOf(user, { pins, screen }).dropped;
    });
    expect(squeezed.find(Boolean)).toEqual(["wide"]);
  });

  it("holds in its own context and layout only", () => {
    const contexts = [{ name: "light", values: ["day", "night"] }];
    const room = suppleLayout("classroom", "pointer");
    const user = createModel({ ...suppleModel, contexts }, { layouts: { room, twin: room } }).user(
      "me",
    );
    const [day, night] = [{ light: "day" }, { light: "night" }];
    const roomy = { width: 2000, height: 2000 };
    user.answer({ ...small, context: day });
    const shown = (rest) => screenOf(user, { screen: roomy, ...rest }).choices.screen;
    expect(shown({ context: day })).toBe(small.to);
    expect(shown({ context: { light: { day: 1 } } })).toBe(small.to);
    expect(shown({ context: night })).not.toBe(small.to);
    expect(shown({ context: day, layout: "twin" })).not.toBe(small.to);
  });

  it("is dropped once the layout has lost its option", () => {
    const user = model.user("me");
    user.answer({ ...small, id: "gone" });
    const room = suppleLayout("classroom", "pointer");
    const node = nodesOf(room.root).find(({ id }) => id === "screen");
    node.options = node.options.filter(({ id }) => id !== small.to);
    const later = createModel(suppleModel, { layouts: { room } }).user("me", user.log());
    expect(screenOf(later).dropped).toEqual(["gone"]);
  });

  describe("that cascades", () => {
    const cascading = overrides.find(
      (each) => each.node === "left-level" && model.user("me").answer(each).followUp,
    );
    function choose(chosen, change = (option) => option) {
      const user = model.user("me");
      const { options } = user.answer({ ...cascading, id: "override" }).followUp;
      user.answer({ id: "verdict", type: "choice", options: options.map(change), chosen });
      return user;
    }

    it("returns when the choice of the old screen is undone", () => {
      const user = choose(0);
      user.undo("verdict");
      expect(screenOf(user).choices["left-level"]).toBe(cascading.to);
    });

    it("takes the chosen screen with it when it is undone", () => {
      const user = choose(1);
      user.undo("override");
      const { entries } = user.log();
      const stripped = entries.map((entry) =>
        entry.answer
          ? {
              ...entry,
              answer: {
                ...entry.answer,
                options: entry.answer.options.map(({ shows: _, ...rest }) => rest),
              },
            }
          : entry,
      );
      expect(screenOf(user)).toEqual(screenOf(model.user("me", { format: 1, entries: stripped })));
    });

    it("leaves the rest of a chosen screen alone at the next override", () => {
      const user = choose(0);
      const next = overrides.find(({ node, to }) => node === "vent" && to === "spinner");
      expect(user.answer(next).followUp).toBeUndefined();
      expect(screenOf(user).choices).toEqual({ ...seen, vent: "spinner" });
    });

    it("is withdrawn by a choice whose options name no critique, as release 0.1 logged them", () => {
      const bare = ({ id, whole, values }) => ({ id, whole, values });
      const pins = { "left-level": cascading.from };
      expect(screenOf(choose(0, bare), { pins }).dropped).toBeUndefined();
      expect(screenOf(choose(1, bare), { pins }).dropped).toEqual(["override"]);
    });
  });
});

it("gives the follow-up the screen that the user's own trace led to", () => {
  const { model, seen } = classroom();
  const trace = Array.from({ length: 12 }, (_, turn) => (turn % 2 ? "vent" : "left-level"));
  const screen = { width: 240, height: 160 };
  const user = model.user("me");
  const traced = screenOf(user, { trace, screen });
  expect(traced.choices).not.toEqual(screenOf(user, { screen }).choices);
  const room = { ...suppleLayout("classroom", "pointer"), trace };
  expect(traced).toEqual(
    screenOf(createModel(suppleModel, { layouts: { room } }).user("me"), { screen }),
  );
  const to = traced.choices.classroom === "tabs" ? "side-tabs" : "tabs";
  const { followUp } = user.answer({
    ...override("classroom", traced.choices.classroom, to),
    trace,
    screen,
  });
  expect(followUp.options[0].meta).toEqual(traced);
  expect(() => screenOf(user, { trace: [Object.keys(seen)[0], "door"] })).toThrow(
    /^trace\[1\]: there is no node "door"/,
  );
});

it.each(["max-margin", "bayesian"])(
  "whole screens teach curves, with the %s learner",
  (learner) => {
    const attributes = [{ name: "size", type: "number", range: [0, 10], default: 0 }];
    const sized = (id, width, size) => ({ id, width, height: 1, values: { size } });
    const layoutOf = (...children) => ({
      screen: { width: 10, height: 1 },
      root: {
        id: "row",
        options: [{ ...sized("row", 0, 0), height: 0, arrange: "row" }],
        children,
      },
    });
    // Either screen's sizes add up to 10, so only a curve can tell the two apart.
    const room = layoutOf(
      { id: "a", options: [sized("even", 5, 5), sized("most", 9, 9)] },
      { id: "b", options: [sized("even", 5, 5), sized("least", 1, 1)] },
    );
    const prior = { weights: { size: 1 } };
    const model = createModel({ learner, attributes, prior }, { layouts: { room, twin: room } });
    const { followUp } = model.user("me").answer(override("a", "even", "most"));
    expect(followUp.differences).toEqual(["size"]);
    expect(followUp.options.map(({ values }) => values)).toEqual([{ size: 10 }, { size: 10 }]);
    for (const chosen of [0, 1]) {
      const user = model.user("me");
      // A taste for extremes is unusual, so the Bayesian learner half suspects one such answer.
      user.answer(Array(2).fill({ type: "choice", options: followUp.options, chosen }));
      expect(screenOf(user, { layout: "twin" }).choices).toEqual(
        followUp.options[chosen].meta.choices,
      );
    }
  },
);

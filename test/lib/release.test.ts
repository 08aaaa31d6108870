// A log and a population as the library of release 0.1 wrote them. Never regenerate them.
import { expect, it } from "vitest";
import { createModel } from "../../lib/index.ts";
import release from "../fixtures/release-0.1/library.json" with { type: "json" };

const { options, log, population, learned } = release;
// That release's defaults.
const attributes = release.definition.attributes.map((each) =>
  each.type === "number" ? { ...each, shape: "line" } : each,
);
const definition = { learner: "max-margin", appeal: false, ...release.definition, attributes };

it("opens a log whole, and knows a retry of each of its answers", () => {
  const user = createModel(definition, options).user("ann", log);
  const { version, answers } = learned.own;
  expect(user.answer(release.sent)).toMatchObject({ version, answers });
  expect(user.log().entries).toEqual(log.entries);
  expect(() => user.answer({ ...release.sent[0], chosen: 1 })).toThrow("different answer");
});

it("starts a new user from a population", () => {
  const weights = (more) =>
    createModel(definition, { ...options, ...more })
      .user("new")
      .state().weights;
  expect(weights({ population })).not.toEqual(weights({}));
});

// The one test here that a better learner may change.
it("learns the same numbers from them", () => {
  const rounded = (state) =>
    JSON.parse(JSON.stringify(state), (name, value) => {
      // These two now go by the differences between items, and by a user's whole belief.
      if (name === "importance" || name === "confidence") return undefined;
      // It is measured from an average item, and no longer from the middle of the ranges.
      if (name === "threshold") return expect.closeTo(value, 0);
      return typeof value === "number" ? expect.closeTo(value, 6) : value;
    });
  const own = createModel(definition, options).user("ann", log);
  const newcomer = createModel(definition, { ...options, population }).user("new");
  expect({ own: own.state(), newcomer: newcomer.state() }).toMatchObject(rounded(learned));
});

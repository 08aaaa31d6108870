// A model with no items, whose options are made from its ranges and values.
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { mean } from "../../bench/report.ts";
import { createModel, Problem } from "../../lib/index.ts";
import { randomNormal, seededRandom } from "../../lib/math/random.ts";
import { choose, interview, LEARNERS, repeat } from "./people.ts";

const dial = (name, range = [-12, 12], step = 1) => ({ name, type: "number", range, step });
const TONE = [dial("bass"), dial("treble")];
const PANEL = [
  dial("bass"),
  { name: "gain", type: "number", range: [0, 1] },
  { name: "surround", type: "boolean" },
  { name: "room", type: "category", values: ["small", "hall", "car"] },
];

const distance = (values, bass, treble) => Math.hypot(values.bass - bass, values.treble - treble);
const ear = (bass, treble) => (values) => -distance(values, bass, treble);
const panelEar = ({ bass, gain, surround, room }) =>
  surround + (room === "car") - Math.abs(bass + 5) / 4 - 6 * Math.abs(gain - 0.7);
const played = (turns) =>
  turns.flatMap(({ question }) => question.options.map(({ values }) => values));

describe.each(LEARNERS)("the %s learner", (learner) => {
  const tone = createModel({ learner, attributes: TONE });
  const panel = createModel({ learner, attributes: PANEL });

  it.each([
    [4, -3],
    [-8, 7],
  ])("closes in on %i and %i dB, and seldom plays a far extreme", (bass, treble) => {
    const user = tone.user("u");
    const turns = interview(user, ear(bass, treble), 25);
    const offBy = (some) => mean(played(some).map((values) => distance(values, bass, treble)));
    expect(distance(user.best().values, bass, treble)).toBeLessThan(2);
    expect(offBy(turns.slice(15))).toBeLessThan(0.5 * offBy(turns.slice(0, 5)));
    // An end that lies beside the sweet spot is fair to try.
    const isHarsh = (value, wanted) => Math.abs(value) === 12 && Math.abs(value - wanted) > 6;
    const harsh = played(turns).filter(
      (each) => isHarsh(each.bass, bass) || isHarsh(each.treble, treble),
    );
    expect(harsh.length).toBeLessThan(4);
    expect(turns.slice(0, 6).map(({ done }) => done)).not.toContain(true);
  });

  it("reaches a sweet spot at the ends of the ranges, and is then done", () => {
    const user = tone.user("u");
    const turns = interview(user, ear(-12, 12), 20);
    expect(user.best()).toEqual({ values: { bass: -12, treble: 12 } });
    expect(turns.map(({ doneBecause }) => doneBecause)).toContain("confident");
  });

  it("tunes numbers, booleans and categories together", () => {
    const user = panel.user("u");
    for (const { bass, gain, surround, room } of played(interview(user, panelEar, 30))) {
      expect(Number.isInteger(bass) && Math.abs(bass) <= 12 && gain >= 0 && gain <= 1).toBe(true);
      expect([true, false]).toContain(surround);
      expect(PANEL[3].values).toContain(room);
    }
    const { bass, gain, ...others } = user.best().values;
    expect(others).toEqual({ surround: true, room: "car" });
    expect(Math.abs(bass + 5)).toBeLessThanOrEqual(2);
    expect(Math.abs(gain - 0.7)).toBeLessThan(0.1);
  });

  it("keeps questions and the best setting within `where` and `near`", () => {
    const request = {
      where: { bass: { gt: -3, lte: 6 }, surround: false, room: { in: ["small", "car"] } },
      near: { values: { gain: 0.25 }, within: 0.125 },
    };
    const user = panel.user("u");
    const settings = played(interview(user, panelEar, 20, request));
    expect(settings).toHaveLength(40);
    for (const { bass, gain, surround, room } of settings) {
      expect(bass > -3 && bass <= 6 && Math.abs(gain - 0.25) <= 0.125).toBe(true);
      expect(surround || room === "hall").toBe(false);
    }
    expect(user.best(request).values).toEqual({
      bass: -2,
      gain: 0.375,
      surround: false,
      room: "car",
    });
  });

  it("learns a setting for each context, and shares the dials that do not vary", () => {
    const contexts = [{ name: "place", values: ["home", "street"] }];
    const attributes = [{ ...TONE[0], by: "place" }, TONE[1]];
    const user = createModel({ learner, contexts, attributes }).user("u");
    const wanted = { home: 6, street: -6 };
    for (let turn = 0; turn < 30; turn++) {
      const { options, context } = user.question().question;
      user.answer(choose(ear(wanted[context.place], 3), options, context));
    }
    const bestAt = (place) => user.best({ context: { place } }).values;
    for (const [place, bass] of Object.entries(wanted))
      expect(distance(bestAt(place), bass, 3)).toBeLessThan(2.5);
    expect(bestAt("home").treble).toBe(bestAt("street").treble);
    expect(() => user.best()).toThrow('context.place: is missing; send one of "home", "street"');
  });

  it("starts a newcomer from the population, and still follows their own ear", async () => {
    const random = seededRandom("listeners");
    const logs = repeat(20, (at) => {
      const user = tone.user(`u${at}`);
      interview(user, ear(6 + 2 * randomNormal(random), -5 + 2 * randomNormal(random)), 10);
      return user.log();
    });
    const population = await tone.fitPopulation(logs);
    const user = createModel({ learner, attributes: TONE }, { population }).user("new");
    const start = user.best();
    expect(distance(start.values, 6, -5)).toBeLessThan(2.5);
    expect(tone.user("new").best().values).toEqual({ bass: 0, treble: 0 });
    interview(user, ear(2, -8), 20);
    expect(distance(user.best().values, 2, -8)).toBeLessThanOrEqual(2);
    expect(user.best({ personal: false })).toEqual(start);
    expect(user.best({ where: { bass: { lt: -11 } } }).values.bass).toBe(-12);
  });
});

it("makes each setting exactly as one would type it, and can be held to any of them", () => {
  const grids = fc.record({
    first: fc.integer({ min: -30, max: 30 }),
    steps: fc.integer({ min: 1, max: 60 }),
    stride: fc.constantFrom(1, 3, 25),
    perUnit: fc.constantFrom(1, 10, 1000),
  });
  const property = fc.property(grids, ({ first, steps, stride, perUnit }) => {
    const grid = repeat(steps + 1, (at) => ((first + at) * stride) / perUnit);
    const attributes = [dial("x", [grid[0], grid.at(-1)], stride / perUnit)];
    const user = createModel({ attributes }).user("u");
    for (const { values } of user.question({ size: 5 }).question.options)
      expect(grid).toContain(values.x);
    for (const x of grid) {
      expect(user.best({ where: { x } }).values).toEqual({ x });
      expect(user.best({ near: { values: { x }, within: 0 } }).values).toEqual({ x });
    }
  });
  fc.assert(property, {
    seed: 1,
    numRuns: 30,
    examples: [[{ first: -3, steps: 6, stride: 1, perUnit: 10 }]],
  });
});

it.each([
  [{ where: { bass: { gt: 12 } } }, "where.bass: leaves no setting from -12 to 12 in steps of 1"],
  [{ where: { bass: 2.5 } }, "where.bass: leaves no setting from -12 to 12 in steps of 1"],
  [{ where: { room: { in: [] } } }, "where.room: leaves no setting among its values"],
  [{ where: { room: "cave" } }, 'where.room: must be one of "small", "hall", "car", not "cave"'],
  [{ where: { base: 1 } }, 'where.base: is not an attribute of this model; use "bass"'],
  [{ near: { values: { bass: 3 }, within: 2 } }, "near.within: must be at most 1, not 2"],
  [{ near: { values: { bass: "3" }, within: 0.1 } }, "near.values.bass: must be a finite number"],
  [
    { where: { gain: { lte: 0.2 } }, near: { values: { gain: 0.9 }, within: 0.1 } },
    'where.gain: leaves no setting from 0 to 1 that "near" allows too',
  ],
])("refuses %j, and says why", (request, message) => {
  const user = createModel({ attributes: PANEL }).user("u");
  for (const ask of [user.question, user.best]) {
    expect(() => ask(request)).toThrow(Problem);
    expect(() => ask(request)).toThrow(message);
  }
});

it("names the dial that has no range, or a step of 0", () => {
  const user = createModel({ attributes: [...TONE, { name: "gain", type: "number" }] }).user("u");
  expect(user.question()).toMatchObject({ question: null, doneBecause: "nothing-left" });
  expect(() => user.best()).toThrow('Add some, or a "range" to "gain".');
  expect(() => createModel({ attributes: [dial("bass", [0, 1], 0)] })).toThrow(
    "attributes[0].step: must be above 0, not 0",
  );
});

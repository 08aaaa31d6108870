// Tastes that are no straight line, and users who change their mind or pay no attention.
import { describe, expect, it } from "vitest";
import { createModel } from "../../lib/index.ts";
import { seededRandom, shuffle } from "../../lib/math/random.ts";
import { choose, interview, LEARNERS, regretOf, repeat, SHOP } from "./people.ts";

const { attributes, items } = SHOP;

/** Reads a state's curve as the docs say: straight lines between points, and flat beyond the ends. */
function scoreOn(curve, value) {
  const at = curve.findIndex(([each]) => each >= value);
  if (at < 1) return curve.at(at)[1];
  const [[left, low], [right, high]] = curve.slice(at - 1);
  return low + ((high - low) * (value - left)) / (right - left);
}

const rise = (curve, from, to) => scoreOn(curve, to) - scoreOn(curve, from);

describe.each(LEARNERS)("the %s learner", (learner) => {
  const model = createModel({ learner, attributes }, { items });
  const learn = (taste, from = model) => {
    const user = from.user("u");
    interview(user, taste, 25);
    return user;
  };
  // Questions keep to the best items, so it takes pairs from all over to show a whole curve.
  const curvesOf = (taste) =>
    model.user("u").answer(repeat(100, (at) => choose(taste, items.slice(2 * at, 2 * at + 2))))
      .curves;
  const threeRooms = ({ price, quality, rooms }) =>
    quality / 10 - price / 800 - Math.abs(rooms - 3);

  it("finds a sweet spot, and explains a score by the curves of the state", () => {
    const user = learn(threeRooms);
    const { ideal, curves } = user.state();
    expect(ideal).toEqual({ rooms: 3 });
    const ranked = user.rank({ explain: true, values: true }).items;
    expect(regretOf(threeRooms, items, ranked[0].values)).toBeLessThan(0.05);
    for (const { values, explain, score } of ranked) {
      for (const { name } of attributes)
        expect(explain[name]).toBeCloseTo(scoreOn(curves[name], values[name]), 6);
      expect(Object.values(explain).reduce((sum, share) => sum + share)).toBeCloseTo(score, 6);
    }
  });

  it("keeps a `line` straight, whatever the answers say", () => {
    const lines = attributes.map((each) => ({ ...each, shape: "line" }));
    const user = learn(threeRooms, createModel({ learner, attributes: lines }, { items }));
    const { curves, ideal, weights } = user.state();
    expect([curves, ideal]).toEqual([undefined, undefined]);
    const shares = user
      .rank({
        items: [1, 3, 7, 70].map((rooms) => ({ values: { ...items[0].values, rooms } })),
        explain: true,
        values: true,
      })
      .items.map(({ explain, values }) => explain.rooms / values.rooms);
    for (const share of shares) expect(share).toBeCloseTo(weights.rooms, 9);
  });

  it("learns diminishing returns, and none where there are none", () => {
    const bend = (taste) => {
      const { quality } = curvesOf(taste);
      return rise(quality, 0.5, 2.5) / rise(quality, 7.5, 9.5);
    };
    const diminishing = ({ price, quality }) => Math.log(quality + 0.5) - price / 400;
    expect(bend(diminishing)).toBeGreaterThan(1.5);
    expect(bend(({ price, quality }) => quality / 4 - price / 400)).toBeLessThan(1.4);
    expect(regretOf(diminishing, items, learn(diminishing).best().values)).toBeLessThan(0.05);
  });

  it("learns a deal-breaker", () => {
    const taste = ({ price, quality }) => quality / 10 - price / 4000 - 3 * (price > 600);
    const user = learn(taste);
    const { price } = curvesOf(taste);
    expect(rise(price, 550, 750)).toBeLessThan(1.5 * rise(price, 200, 400));
    for (const { values } of user.rank({ limit: 5, values: true }).items) {
      expect(values.price).toBeLessThanOrEqual(600);
      expect(values.quality).toBeGreaterThan(6);
    }
  });

  it.each([
    ["a range", []],
    ["items", repeat(23, (at) => ({ id: `size-${at}`, values: { font: 10 + at } }))],
  ])("gives a font of 18 to someone who wants it, from %s", (_, sizes) => {
    const font = { name: "font", type: "number", range: [10, 32], step: 1 };
    const user = createModel({ learner, attributes: [font] }, { items: sizes }).user("u");
    interview(user, (values) => -Math.abs(values.font - 18), 28);
    expect(user.best().values).toEqual({ font: 18 });
  });

  it("follows someone who chose the bike 100 times, and then turns against it", () => {
    const modes = ["bike", "bus", "car"];
    const random = seededRandom("trips");
    const trips = () =>
      shuffle(modes, random).map((mode) => ({
        values: { mode, minutes: 10 + 40 * random(), cost: 8 * random() },
      }));
    const user = createModel({
      learner,
      attributes: [
        { name: "minutes", type: "number", better: "lower", range: [10, 50] },
        { name: "cost", type: "number", better: "lower", range: [0, 8] },
        { name: "mode", type: "category", values: modes },
      ],
    }).user("u");
    const bikeShareAfter = (count, liking) => {
      const taste = ({ mode, minutes, cost }) =>
        liking * (mode === "bike") - minutes / 40 - cost / 8;
      user.answer(repeat(count, () => choose(taste, trips())));
      const firsts = repeat(50, () => user.best({ items: trips() }).values.mode);
      return firsts.filter((mode) => mode === "bike").length / firsts.length;
    };
    expect(bikeShareAfter(100, 1.5)).toBeGreaterThan(0.9);
    expect(bikeShareAfter(15, -1.5)).toBeLessThan(0.15);
    expect(bikeShareAfter(45, -1.5)).toBeLessThan(0.1);
  });

  it("is never confident about someone who always taps the same side", () => {
    const reasons = repeat(4, (run) => {
      const user = model.user(`tapper-${run}`);
      let { question } = user.question();
      return repeat(30, () => {
        const reply = user.answer({ type: "choice", options: question.options, chosen: run % 2 });
        question = reply.question;
        return reply.doneBecause;
      });
    });
    expect(reasons.flat()).not.toContain("confident");
  });

  it("keeps 30 choices through 1,000 skips", () => {
    const user = model.user("u");
    interview(user, threeRooms, 30);
    const before = user.rank({ limit: 20 });
    const skip = (at) => ({
      type: "skip",
      options: [items[at % 100].id, items[100 + (at % 97)].id],
    });
    expect(user.answer(repeat(1000, skip)).answers).toBe(1030);
    expect(user.rank({ limit: 20 })).toEqual(before);
  });

  it("undoes a choice exactly, though a slider was moved after it", () => {
    const pairs = repeat(6, (at) => items.slice(2 * at, 2 * at + 2));
    const [first, ...later] = pairs.map((pair, at) => ({
      id: `a${at}`,
      ...choose(threeRooms, pair),
    }));
    const wrong = { id: "wrong", ...choose((values) => -threeRooms(values), items.slice(20, 24)) };
    const move = { id: "move", type: "slider", attribute: "price", to: 80 };
    for (const after of [[], later]) {
      const [slipped, steady] = [model.user("u"), model.user("u")];
      const { weights } = steady.answer([first, move, ...after]);
      expect(slipped.answer([first, wrong, move, ...after]).weights).not.toEqual(weights);
      slipped.undo("wrong");
      const [undone, never] = [slipped, steady].map((user) => user.rank().items);
      expect(undone.map(({ id }) => id)).toEqual(never.map(({ id }) => id));
      for (const [at, { score }] of undone.entries()) expect(score).toBeCloseTo(never[at].score, 9);
    }
  });

  it("moves a slider in its own context alone", () => {
    const contexts = [{ name: "trip", values: ["work", "holiday"] }];
    const varying = attributes.map((each) => ({ ...each, by: "trip" }));
    const user = createModel({ learner, contexts, attributes: varying }, { items }).user("u");
    const scoresOn = (trip) =>
      user.rank({ context: { trip } }).items.map(({ id, score }) => [id, score.toFixed(9)]);
    const [work, holiday] = ["work", "holiday"].map(scoresOn);
    user.answer({ type: "slider", attribute: "price", to: 95, context: { trip: "work" } });
    expect(scoresOn("work")[0][0]).not.toBe(work[0][0]);
    expect(scoresOn("holiday")).toEqual(holiday);
  });
});

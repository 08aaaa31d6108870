import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { flats } from "../../examples/flats.ts";
import { createModel } from "../../lib/index.ts";
import { Catalog, compareIds } from "../../lib/model/catalog.ts";
import {
  anyValue,
  asJson,
  attributeLists,
  CONTEXTS,
  markets,
  readValue,
  valuesFor,
} from "./markets.ts";

const idsOf = (items) => items.map(({ id }) => id);
const market = createModel(flats.model, { items: flats.items });

function shopper() {
  const user = market.user("u");
  user.answer(
    flats.items.slice(0, 30).map(({ id, values }) => ({
      type: values.pets && values.area > 50 ? "like" : "dislike",
      item: id,
    })),
  );
  return user;
}

function conditionFor(attribute) {
  const one = anyValue({ type: attribute.type === "tags" ? "category" : attribute.type });
  const list = fc.array(one, { maxLength: 3 });
  const isOrdered = attribute.type === "number" || (attribute.values && attribute.better);
  const keys = {
    in: list,
    ...(attribute.type === "tags" && { has: list }),
    ...(isOrdered && { lt: one, lte: one, gt: one, gte: one }),
  };
  return fc.oneof(one, fc.record(keys, { requiredKeys: [] }));
}

function meets(attribute, value, condition) {
  if (value === null) return false;
  const level = (each) => (attribute.values ? attribute.values.indexOf(each) : each);
  const tests = {
    in: (list) => [value].flat().some((each) => list.includes(each)),
    has: (list) => list.every((each) => value.includes(each)),
    lt: (bound) => level(value) < level(bound),
    lte: (bound) => level(value) <= level(bound),
    gt: (bound) => level(value) > level(bound),
    gte: (bound) => level(value) >= level(bound),
  };
  const whole = typeof condition === "object" ? condition : { in: [condition] };
  return Object.entries(whole).every(([key, given]) => tests[key](given));
}

it("`where` and `exclude` keep what a plain filter keeps, of the catalog or of a list", async () => {
  const cases = markets.chain(({ attributes, items }) =>
    fc.record({
      market: fc.constant({ attributes, items }),
      conditions: fc
        .subarray(attributes, { maxLength: Math.min(2, attributes.length) })
        .chain((some) =>
          fc.tuple(...some.map((each) => fc.tuple(fc.constant(each), conditionFor(each)))),
        ),
      exclude: fc.subarray(["absent", ...idsOf(items)], { maxLength: 2 }),
    }),
  );
  await fc.assert(
    fc.property(cases, ({ market: { attributes, items }, conditions, exclude }) => {
      const user = createModel({ attributes, contexts: CONTEXTS }, { items }).user("u");
      const where = asJson(Object.fromEntries(conditions.map(([{ name }, each]) => [name, each])));
      const kept = items.filter(
        (item) =>
          !exclude.includes(item.id) &&
          conditions.every(([attribute, each]) =>
            meets(attribute, readValue(item, attribute), each),
          ),
      );
      for (const listed of [undefined, idsOf(items), items]) {
        const ranked = user.rank({
          where,
          exclude,
          items: listed,
          context: { constructor: "night" },
        });
        expect(idsOf(ranked.items).sort()).toEqual(idsOf(kept).sort());
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});

it("a catalog that is updated holds what a plain map holds, in the order of its ids", async () => {
  const id = fc.constantFrom("a", "b", "ab", "c", "é", "😀", "\uffff", "z", "__proto__");
  const cases = attributeLists.chain((attributes) => {
    const item = fc.record({
      id,
      values: valuesFor(attributes),
      meta: fc.option(fc.nat(9), { nil: undefined }),
    });
    const change = fc.record({
      items: fc.uniqueArray(item, { selector: (each) => each.id, maxLength: 5 }),
      deleted: fc.array(id, { maxLength: 3 }),
    });
    return fc.tuple(
      fc.constant(attributes),
      fc.array(fc.array(change, { maxLength: 3 }), { maxLength: 5 }),
    );
  });
  await fc.assert(
    fc.property(cases, ([attributes, updates]) => {
      const [catalog, plain] = [new Catalog(attributes), new Map()];
      for (const changes of updates) {
        catalog.update(
          changes.map(({ items, deleted }) => ({
            ids: idsOf(items),
            metas: items.map(({ meta }) => JSON.stringify(meta)),
            values: Object.fromEntries(
              attributes.map(({ name }) => [name, items.map((item) => readValue(item, { name }))]),
            ),
            deleted,
          })),
        );
        for (const { items, deleted } of changes) {
          for (const item of items) plain.set(item.id, item);
          for (const gone of deleted) plain.delete(gone);
        }
        expect(catalog.ids).toEqual([...plain.keys()].sort(compareIds));
        for (const item of plain.values()) {
          const row = catalog.rowOf(item.id);
          expect(catalog.byId(plain, (each) => each.codePointAt(0))[row]).toBe(
            item.id.codePointAt(0),
          );
          expect(catalog.metaAt(row)).toBe(item.meta);
          attributes.forEach((attribute, column) => {
            const value = readValue(item, attribute) ?? undefined;
            expect(catalog.valueAt(row, column)).toEqual(
              Array.isArray(value) ? [...new Set(value)] : value,
            );
            if (attribute.type === "number" && value !== undefined)
              expect(catalog.pieces(column, [0, 2])[row]).toBe(
                Number(value >= 0) + Number(value >= 2),
              );
          });
        }
      }
    }),
    { seed: 2, numRuns: 200 },
  );
});

describe("a ranking", () => {
  it.each([0, 0.5, 1])("comes in pages that join up, at a diversity of %d", (diversity) => {
    const user = shopper();
    const whole = idsOf(user.rank({ diversity }).items);
    expect(whole.toSorted()).toEqual(idsOf(flats.items).sort());
    const pages = [0, 70, 140, 210, 280].flatMap(
      (offset) => user.rank({ diversity, offset, limit: 70 }).items,
    );
    expect(idsOf(pages)).toEqual(whole);
  });

  it("with `diversity` keeps the best item first, and shows more districts", () => {
    const user = market.user("u");
    user.answer(
      flats.items.slice(0, 60).map(({ id, values }) => ({
        type: values.district === "Harbour" ? "like" : "dislike",
        item: id,
      })),
    );
    const [plain, varied] = [0, 0.8].map(
      (diversity) => user.rank({ diversity, limit: 10, values: true }).items,
    );
    const districts = (items) => new Set(items.map(({ values }) => values.district)).size;
    expect(varied[0].id).toBe(plain[0].id);
    expect(districts(varied)).toBeGreaterThan(districts(plain));
  });

  it("with `personal: false` is a newcomer's, but for what `unseen` leaves out", () => {
    const [user, newcomer] = [shopper(), market.user("new")];
    expect(user.rank({ personal: false })).toEqual(newcomer.rank());
    expect(user.rank()).not.toEqual(newcomer.rank());
    const exclude = idsOf(flats.items.slice(0, 30));
    expect(user.rank({ personal: false, unseen: true })).toEqual(newcomer.rank({ exclude }));
  });

  it("gives reasons that tell a top ten apart", () => {
    const { items } = shopper().rank({ limit: 10, explain: true });
    expect(
      new Set(items.map(({ standsOut }) => standsOut.slice(0, 2).join())).size,
    ).toBeGreaterThanOrEqual(5);
    for (const { standsOut, explain } of items)
      for (const name of standsOut)
        expect(explain[name]).toBeGreaterThan(Math.min(...items.map((each) => each.explain[name])));
  });

  it("has probabilities that add up to one, and is empty where nothing matches", () => {
    const user = shopper();
    const { items, none } = user.rank({ noneOffered: true });
    expect(items.reduce((total, { probability }) => total + probability, none)).toBeCloseTo(1, 2);
    const where = { district: "Atlantis" };
    expect(user.rank({ where, explain: true, diversity: 0.5 }).items).toEqual([]);
    expect(user.question({ where })).toMatchObject({ question: null, done: true });
    expect(() => user.best({ where })).toThrow("No candidate");
  });
});

describe("a quiz", () => {
  const where = { rent: { lte: 1200 }, amenities: { has: ["balcony"] } };
  const tap = ({ options }, chosen) =>
    options.length > 1
      ? { type: "choice", options, chosen }
      : { type: ["like", "dislike"][chosen], item: options[0] };

  it.each([1, 2, 3])("of size %d keeps to its filter, and asks what `ahead` foretold", (size) => {
    const [user, next] = [market.user("u"), { where, size, ahead: true }];
    let { question } = user.question(next);
    for (let turn = 0; turn < 12; turn++) {
      for (const { values } of question.options) {
        expect(values.rent).toBeLessThanOrEqual(1200);
        expect(values.amenities).toContain("balcony");
      }
      const foretold = question.ahead[turn % 2];
      ({ question } = user.answer({ ...tap(question, turn % 2), next }));
      expect({ ...question, ahead: undefined }).toEqual(foretold);
    }
  });

  it("neither stores `next` nor counts it in an answer's identity", () => {
    const [user, answer] = [market.user("u"), { id: "x", type: "like", item: "flat-1" }];
    user.answer({ ...answer, next: { where } });
    const retry = user.answer({ ...answer, next: { items: ["flat-2"], size: 1 } });
    expect([retry.version, idsOf(retry.question.options)]).toEqual([1, ["flat-2"]]);
    expect(JSON.stringify(user.log())).not.toContain("next");
  });
});

it("`near` takes a setting outside a range, or between steps, as the closest that can be made", () => {
  const attributes = [{ name: "bass", type: "number", range: [-12, 12], step: 2 }];
  const user = createModel({ attributes }).user("u");
  const best = (bass, within) => user.best({ near: { values: { bass }, within } }).values.bass;
  expect([best(50, 0), best(-50, 0), best(2.6, 0.01), best(4, 0)]).toEqual([12, -12, 2, 4]);
  const { options } = user.question({ near: { values: { bass: 50 }, within: 0.25 } }).question;
  for (const { values } of options) expect([6, 8, 10, 12]).toContain(values.bass);
});

it("the library takes a retried slider move beside a new answer, after the model gains an attribute", () => {
  const attributes = ["speed", "comfort"].map((name) => ({
    name,
    type: "number",
    better: "higher",
    range: [0, 9],
  }));
  const items = [1, 5, 8].map((speed) => ({ values: { speed, comfort: 9 - speed } }));
  const move = { id: "move", type: "slider", attribute: "speed", to: 80, items };
  const before = createModel({ attributes }).user("u");
  before.answer(move);
  const wider = createModel({ attributes: [...attributes, { name: "quiet", type: "boolean" }] });
  const like = {
    id: "like",
    type: "like",
    item: { values: { speed: 1, comfort: 2, quiet: true } },
  };
  expect(wider.user("u", before.log()).answer([like, move])).toMatchObject({
    answers: 2,
    ids: ["like", "move"],
  });
});

it("the library passes over a condition that is undefined, as JSON would", () => {
  const user = market.user("u");
  const where = { rent: { lte: undefined, gte: 900 }, pets: undefined };
  expect(user.rank({ where })).toEqual(user.rank({ where: asJson(where) }));
});

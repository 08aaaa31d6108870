import * as fc from "fast-check";
import { expect, it } from "vitest";
import { answersTable, readAnswers, writeCsv } from "../../lib/files/index.ts";
import { createModel, readStudy } from "../../lib/index.ts";
import {
  ATTRIBUTES,
  CSV,
  choice,
  createShop,
  expectProblem,
  ITEMS,
  spreadOver,
} from "./service.ts";

const MODEL = {
  attributes: [...ATTRIBUTES, { name: "=tags", type: "tags" }, { name: "user", type: "category" }],
  contexts: [{ name: "place", values: ["home", "work"] }],
};
const EXTRAS = [
  { "=tags": ["x, y", '"z"'], user: "=1+1" },
  { "=tags": [], user: "007" },
  { "=tags": ["x, y"], user: null },
  { "=tags": null, user: " né " },
];
const items = ITEMS.map((item, at) => ({ ...item, values: { ...item.values, ...EXTRAS[at] } }));
const ANSWERS = [
  { ...choice("a", "b", "-1"), strength: "strong", context: { place: "home" } },
  { type: "choice", options: ["a", "c", "d"], chosen: null },
  { type: "choice", options: [{ values: items[1].values }, "d"], chosen: 1, noneOffered: false },
  { type: "ranking", options: ["d", "c", "a"] },
  { type: "tie", options: ["b", "c"] },
  { type: "skip", options: ["b"] },
  { type: "click", options: ["a", "b", "c", "d"], chosen: 2 },
  { type: "like", item: "c" },
  { type: "dislike", item: "b" },
  { type: "rating", item: "d", value: -0.5, scale: [-2, 2] },
  { type: "slider", attribute: "wifi", to: 2 },
  { type: "slider-reset" },
  { type: "slider", attribute: "price", to: 8 },
  {
    type: "critique",
    before: "a",
    after: { whole: true, values: { price: 900, wifi: 2, screen: 9, brand: { acme: 2 } } },
  },
].map((answer) => ({ context: { place: { home: 0.25, work: 0.75 } }, ...answer }));
const USERS = ["=a", "007", "é:1", "😀", "\uffff"];

async function createAnswered() {
  const shop = await createShop(MODEL, items);
  for (const [at, user] of USERS.entries()) {
    const path = `/users/${encodeURIComponent(user)}/answers`;
    await shop.ok("POST", path, [{ ...ANSWERS[0], id: "undone" }, ...ANSWERS.slice(at)]);
    await shop.ok("DELETE", `${path}/undone`);
  }
  return shop;
}

async function csvPages(shop, limit) {
  const pages = [];
  for (let path = `/answers?format=csv&limit=${limit}`; path; ) {
    const { body, headers } = await shop.send("GET", path);
    pages.push(body);
    path = /models\/m(.*)>/.exec(headers.get("Link") ?? "")?.[1];
  }
  return pages;
}

const weightsOf = async (shop) =>
  (await shop.ok("GET", "/weights")).users.map(({ version, ...user }) => user);

it.each([1, 3])("pages through every standing answer once, on %i databases", async (count) => {
  await spreadOver(count);
  const shop = await createAnswered();
  const expected = [];
  for (const { id } of (await shop.ok("GET", "/users")).users) {
    const { answers } = await shop.ok("GET", `/users/${encodeURIComponent(id)}/answers`);
    expected.push(...answers.map((answer) => ({ user: id, ...answer })));
  }
  expect(expected).toHaveLength(60);
  const listed = [];
  for (let query = ""; query !== null; ) {
    const { answers, next } = await shop.ok("GET", `/answers?limit=7${query}`);
    listed.push(...answers);
    query = next && `&cursor=${encodeURIComponent(next)}`;
  }
  expect(listed).toEqual(expected);
  expectProblem(await shop.send("GET", "/answers?cursor=a"), 422, "cursor");
});

it("imports as CSV to the same weights, page by page or joined, after the items have changed", async () => {
  const shop = await createAnswered();
  const changed = items
    .map((item) => ({ ...item, values: { ...item.values, price: 400 } }))
    .slice(1);
  await shop.ok("POST", "/items", changed);
  await shop.ok("DELETE", "/items/a");
  const pages = await csvPages(shop, 25);
  expect(pages).toHaveLength(3);
  expect(pages.join()).not.toMatch(/(^|,)"?[=@+]/m);
  for (const files of [pages, [pages.join("")]]) {
    const copy = await createShop(MODEL, changed);
    for (const file of files) await copy.ok("POST", "/answers", file, CSV);
    expect(await weightsOf(copy)).toEqual(await weightsOf(shop));
  }
  expect((await shop.ok("POST", "/answers", pages[0], CSV)).created).toBe(0);
  const other = pages[0].replace(",like,", ",dislike,");
  expect((await shop.send("POST", "/answers", other, CSV)).status).toBe(409);
});

it("gives the library the same weights", async () => {
  const shop = await createAnswered();
  const [csv] = await csvPages(shop, 100);
  const model = createModel(MODEL, { items });
  const { respondents } = readStudy(csv, { definition: MODEL });
  expect(respondents.map(({ user, answers }) => model.user(user).answer(answers).weights)).toEqual(
    (await weightsOf(shop)).map(({ weights }) => weights),
  );
});

it.each([
  [
    "as UTF-16",
    (csv) =>
      new Uint8Array(
        Uint16Array.from(`\ufeff${csv}`.split(""), (unit) => unit.charCodeAt(0)).buffer,
      ),
  ],
  ["under a line that names its separator", (csv) => `sep=,\r\n${csv}`],
])("reads an export that was saved again %s", async (_, save) => {
  const [page] = await csvPages(await createAnswered(), 100);
  const csv = page.replace("\ufeff", "");
  const options = { definition: MODEL, dryRun: true };
  expect(readStudy(save(csv), options)).toEqual(readStudy(csv, options));
});

it.each([
  ["rows out of order", (rows) => [rows[0], ...rows.slice(1).reverse()], "must count from 1"],
  ["an answer twice", (rows) => [...rows, ...rows.slice(1)], "came before"],
  ["an unknown column", (rows) => rows.with(0, `${rows[0]},size`), "not an attribute"],
  ["a lost column", (rows) => rows.with(0, rows[0].replace("item,", "")), "column 6"],
  ["a bad number", (rows) => rows.map((row) => row.replace(",700,", ",7OO,")), '"7OO"'],
  ["a huge number", (rows) => rows.map((row) => row.replace(",700,", ",1e300,")), "too large"],
  ["a rating off its scale", (rows) => rows.map((row) => row.replace("-0.5", "9")), "scale"],
])("refuses an export with %s, and stores nothing", async (_, edit, cause) => {
  const shop = await createShop(MODEL, items);
  await shop.ok("POST", "/users/u/answers", ANSWERS);
  const [csv] = await csvPages(shop, 100);
  const file = edit(csv.trim().split("\r\n")).join("\n");
  const { status, body } = await shop.send("POST", "/answers?userPrefix=copy-", file, CSV);
  expect([status, body.detail]).toEqual([422, expect.stringContaining(cause)]);
  expect((await shop.ok("GET", "/users")).users).toHaveLength(1);
});

it("reads back any text, and values that no longer suit the model", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(..."=-'\" ,;\n\r\t\ufeff1") }),
  );
  const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text));
  const values = fc.dictionary(fc.constantFrom("price", "brand", "=tags", "gone"), value, {
    noNullPrototype: true,
  });
  await fc.assert(
    fc.property(text, values, (id, values) => {
      const logged = { id: "1", type: "like", item: { id, values } };
      const { header, rows } = answersTable(MODEL, [{ user: "u", createdAt: "", ...logged }]);
      const read = readAnswers(new TextEncoder().encode(writeCsv(header, rows)), {}, MODEL);
      expect(read.respondents).toEqual([{ user: "u", answers: [{ id: "1", logged }] }]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

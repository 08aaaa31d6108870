// Requests drawn from the OpenAPI document: mostly what it allows, and sometimes anything at all.
import { env } from "cloudflare:workers";
import * as fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { dumpAll, restoreAll } from "./databases.ts";
import { operations, resolve } from "./documented.ts";
import { CSV, call, choice, createShop, ITEMS } from "./service.ts";

const mostly = (usual, rare, weight = 8) => fc.oneof({ weight, arbitrary: usual }, rare);
const ODD = [
  "",
  " ",
  "__proto__",
  "constructor",
  "\0",
  "\ud800",
  "a,b",
  "%",
  "😀".repeat(101),
  "1e999",
];
const oddText = fc.oneof(fc.constantFrom(...ODD), fc.string({ unit: "binary" }));
const oddNumber = fc.oneof(
  fc.constantFrom(-1, 0.5, 1e15, -1e15, 1e-300, 1e308, 2 ** 53),
  fc.double({ noNaN: true }),
);
const anything = fc.oneof(oddText, oddNumber, fc.jsonValue({ maxDepth: 2 }));

const values = fc.record({
  price: mostly(fc.nat(1000), oddNumber),
  screen: mostly(fc.nat(8), oddNumber),
  wifi: fc.boolean(),
  brand: fc.constantFrom("acme", "zenith"),
});
const NAMES = {
  model: ["m"],
  user: ["u", "v"],
  layout: ["a"],
  layouts: ["a"],
  node: ["only"],
  attribute: ["price", "wifi"],
  name: ["price", "screen", "wifi", "brand"],
  cursor: ["1"],
};

/** Fields that only a model gives a meaning to would otherwise keep most requests from getting far. */
function draw(reference, name, depth) {
  const schema = resolve(reference);
  const branches =
    schema.anyOf ??
    schema.oneOf ??
    (Array.isArray(schema.type) && schema.type.map((type) => ({ ...schema, type })));
  if (branches) return fc.oneof(...branches.map((each) => draw(each, name, depth)));
  if (schema.allOf) return draw(schema.allOf[0], name, depth);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === "array") {
    if (schema.prefixItems)
      return fc.tuple(...schema.prefixItems.map((each) => draw(each, name, depth)));
    const minLength = schema.minItems ?? 0;
    return depth === 0
      ? fc.constant([])
      : fc.array(field(schema.items, name, depth - 1), { minLength, maxLength: minLength + 2 });
  }
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([key, each]) => {
      const drawn = field(each, key, depth);
      return [
        key,
        schema.required?.includes(key) ? drawn : mostly(fc.constant(undefined), drawn, 2),
      ];
    });
    return fc.record(Object.fromEntries(fields));
  }
  if (schema.type === "object") return name === "values" ? values : mostly(fc.constant({}), values);
  if (schema.format === "date")
    return fc.date({ noInvalidDate: true }).map((date) => date.toISOString().slice(0, 10));
  const numbers = fc.integer({
    min: Math.max(Math.ceil(schema.minimum ?? 0), 0),
    max: Math.min(schema.maximum ?? 100, name === "chosen" ? 2 : 100),
  });
  return (
    {
      string: fc.constantFrom(...(NAMES[name] ?? ["a", "b", "c", "d"])),
      integer: numbers,
      number: mostly(numbers, oddNumber, 3),
      boolean: fc.boolean(),
      null: fc.constant(null),
    }[schema.type] ?? anything
  );
}

const field = (schema, name, depth) => mostly(draw(schema, name, depth), anything, 40);

/** Both a catalog and a study, with a few cells spoilt. */
const table = fc
  .tuple(
    ...[
      "name,respondent,task,chosen,price,screen,wifi,brand",
      "a,1,1,1,200,5,yes,acme",
      "b,1,1,0,$7,6,no,zenith",
    ].map((line) =>
      fc.tuple(...line.split(",").map((cell) => mostly(fc.constant(cell), anything, 30))),
    ),
  )
  .map((rows) =>
    rows
      .map((cells) => cells.map((cell) => (typeof cell === "object" ? JSON.stringify(cell) : cell)))
      .join("\n"),
  );

let [shop, start] = [];

beforeAll(async () => {
  shop = await createShop();
  const options = ITEMS.map(({ id, values }) => ({ id, values, width: 1, height: 1 }));
  await shop.ok("PUT", "/layouts/a", {
    screen: { width: 10, height: 10 },
    root: { id: "only", options },
  });
  await shop.ok("POST", "/users/u/answers", choice("a", "b", "a"));
  NAMES.project = [shop.id];
  start = await dumpAll();
});

it.each(operations)("$operationId never fails on our side", async (operation) => {
  const { method, path, parameters = [], requestBody, security } = operation;
  const drawn = (place) =>
    fc.record(
      Object.fromEntries(
        parameters
          .filter((each) => each.in === place)
          .map(({ name, schema, required }) => {
            const value = mostly(draw(schema, name, 0), anything, 12);
            return [
              name,
              required
                ? value
                : mostly(fc.constant(undefined), value, Math.ceil(parameters.length ** 2 / 10)),
            ];
          }),
      ),
    );
  const schema = requestBody?.content["application/json"]?.schema;
  const bodies = [
    schema && field(schema, "", 3).map((each) => [JSON.stringify(each)]),
    requestBody?.content["text/csv"] && table.map((text) => [text, CSV]),
  ].filter(Boolean);
  const body = bodies.length > 0 ? fc.oneof(...bodies) : fc.constant([]);
  const key = "adminKey" in security[0] ? env.ADMIN_KEY : shop.key;
  const text = (value) =>
    (typeof value === "string" ? value : JSON.stringify(value)).toWellFormed();
  let accepted = 0;
  await restoreAll(start);
  const property = fc.asyncProperty(
    drawn("path"),
    drawn("query"),
    body,
    async (ids, query, sent) => {
      const given = Object.entries(query).filter(([, value]) => value !== undefined);
      const search = new URLSearchParams(given.map(([name, value]) => [name, text(value)]));
      const target = path.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(text(ids[name])));
      const reply = await call(key, method, `${target}?${search}`, ...sent);
      expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(500);
      if (reply.status >= 300) return;
      accepted++;
      // What was accepted must also leave the user solvable.
      if (method !== "GET")
        expect((await shop.send("POST", "/users/u/rank")).status).toBeLessThan(500);
    },
  );
  await fc.assert(property, { seed: 6, numRuns: requestBody ? 120 : 50 });
  if (!path.endsWith("keys/{id}")) expect(accepted).toBeGreaterThan(0);
});

import { csvParseRows } from "d3-dsv";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { weightsTable, writeCsv } from "../../lib/files/index.ts";
import { definitionSchema } from "../../lib/model/definition.ts";
import { createModel } from "../../lib/model/model.ts";
import { describeWeights } from "../../lib/model/weights.ts";

test("formulas are disarmed, and negative numbers stay numbers", () => {
  const rows = [
    ["@SUM(A1)", -0.5],
    ["-2+3\nx", null],
    ["Zoë;=1", 1e-7],
  ];
  expect(writeCsv(["=cmd", "b"], rows)).toBe(
    `\ufeff"'=cmd",b\r\n"'@SUM(A1)",-0.5\r\n"'-2+3\nx",\r\n"Zoë;=1",1e-7\r\n`,
  );
});

test("another parser reads back every text, and none starts a formula", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@ \t\r\n",;aé') });
  await fc.assert(
    fc.property(fc.array(text, { minLength: 2 }), (cells) => {
      const rows = csvParseRows(writeCsv(cells, [cells]).slice(1));
      expect(rows.map((row) => row.map((cell) => cell.replace(/^'/, "")))).toEqual([cells, cells]);
      for (const cell of rows.flat()) expect(cell.trimStart()).not.toMatch(/^[-=+@]/);
    }),
    { seed: 5 },
  );
});

test("weights get a column for each context and category value", () => {
  const definition = definitionSchema.parse({
    contexts: [{ name: "trip", values: ["work", "fun"] }],
    attributes: [
      { name: "a.b", type: "number" },
      { name: "a", type: "category", values: ["b", "constructor"] },
      { name: "seat", type: "category", values: ["hard", "soft"], by: "trip" },
    ],
  });
  const state = describeWeights(createModel(definition), {
    weights: Float64Array.of(1, 2, 3, 4, 5, 6, 7, 0, 0, 0),
    labels: [],
  });
  const { header, rows } = weightsTable(definition, [
    { id: "ann", answers: 3, ...state },
    { id: "bo", answers: 0, weights: { a: {} }, importance: {} },
  ]);
  const unit = state.weights["a.b"] as number;
  expect(header.map((name, index) => [name, rows[0][index]])).toEqual([
    ["user", "ann"],
    ["answers", 3],
    ["weights.a\\.b", unit],
    ["weights.a.b", 2 * unit],
    ["weights.a.constructor", 3 * unit],
    ["weights.seat.work.hard", 4 * unit],
    ["weights.seat.work.soft", 5 * unit],
    ["weights.seat.fun.hard", 6 * unit],
    ["weights.seat.fun.soft", 7 * unit],
    ["importance.a\\.b", state.importance["a.b"]],
    ["importance.a", state.importance.a],
    ["importance.seat", state.importance.seat],
  ]);
  expect(rows[1]).toEqual(["bo", 0, ...Array(10).fill(undefined)]);
});

test("the weights of tags share one cell", () => {
  const user = { id: "u", answers: 1, weights: { genre: { jazz: 0.5 } }, importance: { genre: 1 } };
  expect(weightsTable({ attributes: [{ name: "genre", type: "tags" }] }, [user])).toEqual({
    header: ["user", "answers", "weights.genre", "importance.genre"],
    rows: [["u", 1, '{"jazz":0.5}', 1]],
  });
});

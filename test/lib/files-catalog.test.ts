import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { catalogOptionsSchema, type FileModel, refuseErrors } from "../../lib/files/index.ts";
import { LIMITS } from "../../lib/limits.ts";
import { definitionSchema } from "../../lib/model/definition.ts";
import { idSchema } from "../../lib/model/fields.ts";
import { createModel } from "../../lib/model/model.ts";
import { checkValues } from "../../lib/model/values.ts";
import { Problem } from "../../lib/problem.ts";
import { read } from "./csv.ts";

const ids = (text: string) => read(text).items.map(({ id }) => id);

describe("without a model", () => {
  const shop = `,SKU,Name,Weight (kg),Size,Sale,Page,Added,Branch
0,007,Ash,1.5,L,y,https://a.example/1,2024-01-02,01
1,7,Elm,2,M,n,https://a.example/1,2024-01-02,02
2,NA,Oak,4,l,n,https://a.example/1,2024-01-02,01`;

  test("attributes are proposed, and only what presents an item is meta", () => {
    const { attributes, items, columns } = read(shop);
    expect(attributes).toEqual([
      { name: "weight", type: "number", unit: "kg", range: [1.5, 4] },
      { name: "size", type: "category", values: ["L", "M"] },
      { name: "sale", type: "boolean" },
      { name: "added", type: "number", unit: "year" },
      { name: "branch", type: "category", values: ["01", "02"] },
    ]);
    expect(items.map(({ id }) => id)).toEqual(["007", "7", "NA"]);
    expect(items[0].meta).toEqual({ name: "Ash", link: "https://a.example/1" });
    expect(columns[0]).toMatchObject({ role: "ignored", reason: "has no header" });
    expect(columns[1]).toEqual({ header: "SKU", role: "id", name: "sku" });
  });

  test("a URL's query overrules the guesses", () => {
    const query = {
      id: "name",
      meta: "sale, branch",
      ignore: "added",
      categories: ["weight"],
      headerRow: "1",
    };
    const options = catalogOptionsSchema.parse({ ...query, generateIds: "false" });
    const { items } = read(shop, options);
    expect(items[0]).toMatchObject({ id: "Ash", meta: { sale: "y", branch: "01" } });
    expect(items[0].values).toEqual({ weight: "1.5", size: "L" });
    expect(() => read(shop, { id: "code" })).toThrow(/^id: there is no column "code"; use/);
  });

  test("repeated and dangerous headers get names of their own", () => {
    const { items } = read("id,x,X,__proto__,constructor\na,2,3,4,5\n");
    expect(items[0].values).toEqual({ x: 2, "x 2": 3, "__proto__ 2": 4, constructor: 5 });
  });

  test("the proposal stays within the limit on factors", () => {
    const row = (cell: (column: number) => unknown) =>
      Array.from({ length: 300 }, (_, column) => cell(column)).join();
    const { attributes, columns } = read(
      [row((n) => `c${n}`), row(() => 5), row(() => 6)].join("\n"),
    );
    expect(attributes).toHaveLength(LIMITS.factors);
    expect(columns[299].reason).toMatch(/past 256 factors/);
  });

  test("whatever the file, it is refused or gives a valid model and items", async () => {
    const cell = fc.oneof(
      fc.constantFrom("", "1", "2.5", "1,234", "8GB", "$3", "yes", "N/A", "id", "__proto__", ".."),
      fc.string({ unit: "binary", maxLength: 4 }),
    );
    const quoted = cell.map((text) => `"${text.replaceAll('"', '""')}"`);
    const rows = fc.array(fc.array(quoted, { minLength: 3, maxLength: 3 }), { minLength: 2 });
    let accepted = 0;
    await fc.assert(
      fc.property(rows, (all) => {
        let file: ReturnType<typeof read>;
        try {
          file = read(`\ufeff${all.join("\n")}`);
          refuseErrors(file);
        } catch (error) {
          expect(error).toBeInstanceOf(Problem);
          return;
        }
        accepted++;
        const { attributes } = file;
        const model = createModel(definitionSchema.parse({ attributes }));
        for (const { values, missing } of file.items) checkValues(model, values, [], missing);
        expect(new Set(file.items.map(({ id }) => idSchema.parse(id))).size).toBe(
          file.items.length,
        );
      }),
      { seed: 3, numRuns: 500 },
    );
    expect(accepted).toBeGreaterThan(50);
  });
});

describe("with a model", () => {
  const model: FileModel = {
    attributes: [
      { name: "screenSize", type: "number", unit: "in" },
      { name: "region", type: "category", values: ["EU", "NA"] },
      { name: "wifi", type: "boolean", default: false },
    ],
  };

  test("headers and values match in any spelling", () => {
    const text = "ID, Screen-Size (cm) ,REGION,Stock\na,25.4,eu,3\nb,50.8,NA,\n";
    expect(read(text, {}, model).items).toStrictEqual([
      { id: "a", values: { screenSize: 10, region: "EU" } },
      { id: "b", values: { screenSize: 20, region: "NA" } },
    ]);
  });

  test("a gap is unknown even where there is a default", () => {
    const [item] = read("id,screen size,region,wifi\na,5,EU,\n", {}, model).items;
    expect(item.missing).toEqual(["wifi"]);
  });

  test.each([
    ["id,region\na,EU", /^column "screenSize": is not among the headers/],
    ["id,screensize,region\na,big,EU\nb,small,EU\nc,5,EU", /^row 3, .*"small" is not a number/],
    ["id,screensize,region,wifi\na,5,EU,maybe", /"maybe" is neither yes nor no/],
    ["id,screensize,region,Region\na,5,EU,EU", /keep one of "region", "region 2"/],
    ["id,screensize (tenths),region\na,5,EU", /may not be in the model's unit/],
    ["id,screensize,region\n,5,EU\nb,6,EU", /^row 2, column "id": is empty/],
    [`id,screensize,region,text\na,5,EU,${"x".repeat(LIMITS.metaBytes)}`, /^row 2: .* bytes/],
  ])("an error stops the import: %#", (text, message) => {
    const file = read(text, { id: "id", meta: text.includes("text") ? ["text"] : [] }, model);
    expect(() => refuseErrors(file)).toThrow(message);
  });

  test("problems are all counted, and errors are listed before gaps", () => {
    const file = read(`screensize,region\n${",EU\n".repeat(300)}big,EU\n`, {}, model);
    expect(file.problemCounts).toEqual({ error: 1, gap: 300, note: 1, total: 302 });
    expect(file.problems).toHaveLength(100);
    expect(file.problems[0].row).toBe(302);
  });
});

describe("with no id column", () => {
  test("equal rows stay apart, and a row keeps its id when the file is sorted or grows", () => {
    const [first, second, copy] = ids("x,y\n2,3\n4,5\n2,3\n");
    expect(copy).toBe(`${first}-2`);
    expect(ids("y;x\n5;4\n3;2\n9;9\n").slice(0, 2)).toEqual([second, first]);
  });

  test("another file gets other ids, even under the same index", () => {
    const all = [",x,y\n0,2,3\n", ",x,y\n0,2,4\n", ",x,z\n0,2,3\n"].flatMap(ids);
    expect(new Set(all).size).toBe(3);
  });

  test("a first column such as model names the items only if it seldom repeats", () => {
    expect(ids("model,x\nA,2\nB,3\n")).toEqual(["A", "B"]);
    expect(ids("model,x\nA,2\nA,3\n")).not.toContain("A");
  });
});

test("a list that a program wrote is read without its escapes", () => {
  const { items } = read(String.raw`id,genres,images
a,"[""Com\u00e9die"", ""12\"" single""]","[""https:\/\/a.example\/1.jpg""]"
b,"['Com\xe9die', 'Rock \'n\' roll']","[""https:\/\/a.example\/2.jpg""]"`);
  expect(items.map(({ values }) => values.genres)).toEqual([
    ["Comédie", '12" single'],
    ["Comédie", "Rock 'n' roll"],
  ]);
  expect(items[0].meta).toEqual({ picture: "https://a.example/1.jpg" });
});

test("a category that varies by a context is never opened, since an open one cannot", () => {
  const model = {
    attributes: [{ name: "brand", type: "category", values: ["acme"], by: "place" }],
    contexts: [{ name: "place", values: ["home", "work"] }],
  };
  const rows = Array.from({ length: 200 }, (_, n) => `${n},brand${n}`);
  const { attributes, problems } = read(["id,brand", ...rows].join("\n"), {}, model);
  expect(attributes).toEqual(model.attributes);
  expect(problems[0]).toMatchObject({ severity: "error", row: 2, value: "brand0" });
});

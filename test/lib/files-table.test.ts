import { describe, expect, test } from "vitest";
import { digest } from "../../lib/files/digest.ts";
import { FILE_LIMITS, readCatalog } from "../../lib/files/index.ts";
import { fixture, read } from "./csv.ts";

const LAPTOPS = (
  [
    ["Étoile 13", 1339.5, 8, 1.37, "Étoile", true],
    ["Brisk, 2nd edition", 575, 4, 2.1, "Brisk", false],
    ["Nord Pro", 2537.45, 16, 1.83, "Nord", true],
    ["Nord Air", 1158.7, 8, 1.2, "Nord", true],
    ["Brisk Max", 899, 16, 2.65, "Brisk", false],
  ] as const
).map(([id, price, memory, weight, brand, touch]) => ({
  id,
  values: { price, memory, weight, brand, touch },
}));

describe("one catalog, however it was saved", () => {
  const clean = fixture("clean").toString();
  const europe = fixture("excel-europe").toString("latin1");
  const tabs = `\ufeff${europe.replaceAll(";", "\t")}`;
  const forms: Record<string, string | Buffer> = {
    ...Object.fromEntries(
      ["clean", "excel-europe", "units", "title-rows", "type-row"].map((n) => [n, fixture(n)]),
    ),
    "UTF-16 with tabs": Buffer.from(tabs, "utf16le"),
    "big-endian UTF-16": Buffer.from(tabs, "utf16le").swap16(),
    "a sep= line": `sep=;\r\n${europe}`,
    "a title over semicolons": `Laptops\r\n\r\n${europe}`,
    "euro signs in windows-1252": Buffer.from(
      europe.replace(/(,\d\d);(\d)/g, "$1 \x80;$2"),
      "latin1",
    ),
    "old Mac line ends": clean.replaceAll("\n", "\r"),
    "Windows line ends": clean.replaceAll("\n", "\r\n"),
    "mixed line ends": clean.replace("\n", "\r\n"),
    "decomposed accents": clean.normalize("NFD"),
    "export details": `Exported,2024-05-01\nBy,Ann\n${clean}`,
    "a row of group names": `Item,Specs,Specs,Specs,Item,Specs\n${clean}`,
    "a row of units": clean.replace("\n", "\n,(EUR),GB,kg,,\n"),
    "a total and a note": `${clean}Total,6509.65,52,9.15,,\n\nPrices include tax\n`,
    "empty columns": clean.replace(/^(?=.)/gm, ",").replaceAll("\n", ",,\n"),
    "a repeated header": clean.replace("Nord Pro", `${clean.split("\n")[0]}\nNord Pro`),
  };
  test.each(Object.keys(forms))("%s", (form) => {
    const { items, problemCounts } = readCatalog(Buffer.from(forms[form]));
    expect(items).toEqual(LAPTOPS);
    expect(problemCounts).toMatchObject({ error: 0, gap: 0 });
  });

  test("gaps are reported, and have no value", () => {
    const { items, problems } = readCatalog(fixture("missing"));
    expect(problems.map(({ severity, row, column }) => [severity, row, column])).toEqual([
      ["gap", 3, "weight"],
      ["gap", 4, "memory"],
      ["gap", 5, "price"],
    ]);
    expect(items[3]).toStrictEqual({
      id: "Nord Air",
      values: { memory: 8, weight: 1.2, brand: "Nord", touch: true },
      missing: ["price"],
    });
  });

  test("a repeated name is an error only in a column that was stated as the id", () => {
    const [{ message }] = readCatalog(fixture("same-name"), { id: "name" }).problems;
    expect(message).toMatch(/^row 7, column "name": "Nord Air" is also the id of row 5/);
    const { items, problems } = readCatalog(fixture("same-name"));
    expect(new Set(items.map(({ id }) => id)).size).toBe(6);
    expect(items[5]).toMatchObject({ id: "Nord Air-2", meta: { name: "Nord Air" } });
    expect(problems).toMatchObject([{ severity: "note", row: 7, value: "Nord Air" }]);
  });

  test("megabytes among gigabytes are converted", () => {
    const { items } = readCatalog(fixture("mixed-units"));
    expect(items.map(({ values }) => values.memory)).toEqual([8, 0.512, 16, 8, 16]);
  });
});

test.each(["Jalapeño", "Crème brûlée", "£5 deal", "São João", "Café"])(
  "%s keeps its letters in a tiny file, in UTF-8 and in Latin-1",
  (name) => {
    for (const encoding of ["utf8", "latin1"] as const) {
      expect(readCatalog(Buffer.from(`x;name\n5;${name}`, encoding)).items[0].id).toBe(name);
    }
  },
);

describe("rows", () => {
  test("are numbered as a spreadsheet numbers them", () => {
    const { problems, items } = read('sep=,\nid,notes,x\na,"two\nlines",1\n\nb,,2\nc,,oops\n', {
      meta: ["notes"],
    });
    expect(problems).toMatchObject([{ row: 5, column: "x", value: "oops" }]);
    expect(items[0].meta).toEqual({ notes: "two\nlines" });
  });

  test("have gaps if short, and are an error if they spill over", () => {
    const { items, problems } = read("id,x,y,\na,5,2\nb,3\nc,1,250,7\nd,4,4\n");
    expect(items.map(({ id }) => id)).toEqual(["a", "b", "d"]);
    expect(problems).toMatchObject([
      { severity: "error", row: 4, value: "7" },
      { severity: "gap", row: 3, column: "y" },
    ]);
  });

  test("that are skipped are told of, and an item called Total is kept", () => {
    const { items, problems } = read("Fuel\nname,x,y\nTotal,2,3\nEsso,4,5\nTotal,6,8\n");
    expect(items.map(({ id }) => id)).toEqual(["Total", "Esso"]);
    expect(problems.map(({ severity, row }) => `${severity} ${row}`)).toEqual(["note 1", "note 5"]);
  });

  test("survive the borders between the parser's chunks", () => {
    const notes = Array.from({ length: 9000 }, (_, n) => `say "${n}",\r\nthen stop`);
    const lines = notes.map((note, n) => `${n},${n},"${note.replaceAll('"', '""')}"\r\n`);
    const { items } = read(`id,x,notes\r\n${lines.join("")}`, { meta: ["notes"] });
    expect(items.map(({ meta }) => meta?.notes)).toEqual(notes);
  });
});

describe("options settle what cannot be detected", () => {
  test("headerRow", () => {
    const text = "name,2023,2024\na,5,6\n";
    expect(() => read(text)).toThrow(/row 1: .*"headerRow"/);
    expect(read(text, { headerRow: 1 }).items[0].values).toEqual({ 2023: 5, 2024: 6 });
  });

  test("headerRow=0, for a list with no header", () => {
    const { items } = read("Tea\nCoffee, black\nJuice\nMilk\nWater\n", { headerRow: 0 });
    expect(items.map(({ id }) => id)).toEqual(["Tea", "Coffee, black", "Juice", "Milk", "Water"]);
  });

  test("encoding", () => {
    const bytes = Buffer.from("id,x\n\xcc\xe8\xf0,5\n", "latin1");
    expect(() => readCatalog(bytes)).toThrow(/set "encoding"/);
    expect(() => readCatalog(bytes, { encoding: "utf-8" })).toThrow(/cannot read this file/);
    expect(readCatalog(bytes, { encoding: "windows-1251" }).items[0].id).toBe("Мир");
    expect(() => readCatalog(bytes, { encoding: "morse" })).toThrow(/^encoding: "morse"/);
  });

  test("delimiter", () => {
    const { items } = read("id;a,b,c\nk;1,234,567\n", { delimiter: "semicolon" });
    expect(items).toEqual([{ id: "k", values: { "a,b,c": 1234567 } }]);
  });
});

test.each([
  ["a workbook", "PK\x03\x04\x14\0\x06\0", /workbook.*CSV UTF-8/],
  ["an image", `\x89PNG\r\n\x1a\n\0\0\0\rIHDR${"\0\x01\x02\x10".repeat(9)}`, /CSV UTF-8/],
  ["JSON", '[{"id": "a"}]', /JSON/],
  ["nothing", "\n\n", /empty/],
  ["a header alone", "id,x\n", /no data/],
  ["an open quote", 'id,x\na,1\n"b,2\nc,3\n', /^row 3: a quoted cell/],
  ["too many columns", `${"a,".repeat(FILE_LIMITS.columns)}a\n`, /501 columns/],
  ["too many rows", `id,x\n${"a,2\n".repeat(FILE_LIMITS.rows + 1)}`, /100000 rows/],
  [
    "too many cells",
    `${"a,".repeat(99)}a\n${`${"2,".repeat(99)}2\n`.repeat(10_001)}`,
    /10000 rows/,
  ],
  ["an endless row", ",".repeat(2 * FILE_LIMITS.rowLength), /^row 1 is over/],
  ["endless empty rows", "\n".repeat(FILE_LIMITS.lines + 1), /delete the empty/],
])("%s is refused outright", (_, text, message) => {
  expect(() => readCatalog(Buffer.from(text, "latin1"))).toThrow(message);
});

test("a row with gaps in new places counts three times", () => {
  const row = (n: number) =>
    Array.from({ length: 100 }, (_, k) => (k < 20 && (n >> k) & 1 ? "-" : 2));
  const rows = Array.from({ length: 4000 }, (_, n) => row(n + 1));
  const header = row(0).map((_, k) => `c${k}`);
  expect(() => read([header, ...rows].join("\n"))).toThrow(/only 3333 rows/);
});

test("the digest matches FNV-1a's published vectors", () => {
  expect(["", "a", "foobar"].map(digest)).toEqual([
    "cbf29ce484222325",
    "af63dc4c8601ec8c",
    "85944171f73967e8",
  ]);
});

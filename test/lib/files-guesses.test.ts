import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type CatalogOptions, type FileModel, readCatalog } from "../../lib/files/index.ts";
import { fixture, read } from "./csv.ts";

const open = (name: string, options?: CatalogOptions, model?: FileModel) => {
  const file = readCatalog(fixture(name), options, model);
  expect(file.problemCounts.error).toBe(0);
  return file;
};
const notes = ({ problems }) => problems.filter(({ severity }) => severity === "note");
const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");

describe("a guess never refuses a file", () => {
  test("names alone are items", () => {
    const { attributes, items } = open("plain-names");
    expect(attributes).toEqual([]);
    expect(items.map(({ id }) => id)).toEqual([
      "Longer lunch",
      "Bike racks",
      "Quiet room",
      "Free fruit",
    ]);
  });

  test("a name that repeats is numbered", () => {
    const ids = open("repeated-name").items.map(({ id }) => id);
    expect(ids).toEqual(["Falcon", "Falcon-2", "Heron", "Wren"]);
  });

  test("names that mostly repeat are no ids, so that another file's cars replace none", () => {
    const [first, second] = [0, 4].map(
      (from) => read(`name,km\n${lines(4, (n) => `Falcon,${from + n}`)}`).items,
    );
    expect(new Set([...first, ...second].map(({ id }) => id)).size).toBe(8);
    expect(first[0].meta).toEqual({ name: "Falcon" });
  });

  test("whatever the guessed ids are, each row is an item of its own", async () => {
    const id = fc.constantFrom("a", "a-2", "a-3", "b", "c", "d", "", ".", "x".repeat(200));
    await fc.assert(
      fc.property(fc.array(id, { minLength: 1 }), (ids) => {
        const file = read(`id,size\n${ids.map((each) => `${each},5`).join("\n")}`);
        expect(file.problemCounts.error).toBe(0);
        expect(new Set(file.items.map((item) => item.id)).size).toBe(ids.length);
      }),
      { seed: 5 },
    );
  });

  test("odd cells are gaps, also against the model that the file made", () => {
    const first = open("odd-cell");
    expect(first.problems.map(({ severity, value }) => [severity, value])).toEqual([
      ["gap", "N.V."],
      ["gap", "50MP + 12MP"],
    ]);
    expect(open("odd-cell", {}, first).items).toEqual(first.items);
  });
});

describe("types", () => {
  test("a list is tags", () => {
    const { attributes, items } = open("genres");
    expect(attributes[0]).toEqual({ name: "genre", type: "tags" });
    expect(items[0].values.genre).toEqual(["Comedy", "Drama"]);
  });

  test("a price may be in any currency", () => {
    const { attributes, items } = open("currency");
    expect(attributes[0]).toMatchObject({ type: "number", unit: "AED" });
    expect(items.map(({ values }) => values.price)).toEqual([2799, 1499, 899, 3250]);
  });

  test("many values make an open category, in one spelling each", () => {
    const { attributes, items } = read(
      `id,make\n${lines(900, (n) => `${n},${n < 600 ? "Make" : "MAKE"} ${n % 300}`)}`,
    );
    expect(attributes).toEqual([{ name: "make", type: "category" }]);
    expect(new Set(items.map(({ values }) => values.make)).size).toBe(300);
  });

  test("a lone -1 is a gap, unless an option or the model's range has it as a value", () => {
    const sugar = (...given) => open("minus-one", ...given).items[1].values.sugar;
    const model = { attributes: [{ name: "sugar", type: "number", range: [-5, 20] }] };
    expect([sugar(), sugar({ numbers: ["sugar"] }), sugar({}, model)]).toEqual([undefined, -1, -1]);
  });

  test("an outlier is pointed out, kept, and left out of the range", () => {
    const { attributes, items, problems } = open("outlier");
    expect(problems).toMatchObject([{ severity: "note", row: 12, column: "minutes" }]);
    expect(attributes[0]).toMatchObject({ range: [20, 240] });
    expect(items[10].values.minutes).toBe(60000);
  });

  test("codes and row numbers are no amounts, and each column that is left out has a note", () => {
    const row = (n) =>
      `${n},${700 + n},Set ${n},${9000 + (n % 2)},${n % 3},Album ${n % 3},"{""a"": 1}",${n}`;
    const file = read(
      `rownames,item_number,set_name,zip,album_id,album_name,specs,pieces\n${lines(9, row)}`,
    );
    expect(file.attributes.map(({ name, type }) => `${name} ${type}`)).toEqual([
      "zip category",
      "album_name category",
      "pieces number",
    ]);
    expect(file.items[0]).toMatchObject({ id: "700", meta: { name: "Set 0" } });
    const left = notes(file).filter(({ message }) => message.includes("left out"));
    expect(left.map(({ column }) => column)).toEqual(["rownames", "album_id", "specs"]);
  });
});

describe("what users are shown", () => {
  test("the name and the picture are found, whatever the id is", () => {
    expect(open("sku-and-name").items[0]).toMatchObject({
      id: "LT-1001",
      meta: { name: "Aero 13" },
    });
    expect(open("picture-first").items[1]).toMatchObject({
      id: "Slate 14",
      meta: { picture: "https://img.example.com/b.jpg" },
    });
    expect(read("movieId,title,year\n7,Heat,1995\n").items[0]).toMatchObject({
      id: "7",
      meta: { name: "Heat" },
    });
  });

  const model = { attributes: [{ name: "price", type: "number" as const }] };
  const shop = `sku,supplier name,supplier email,supplier url,price,wholesale cost,Caption,url
a,Acme,a@acme.example,https://acme.example,9,4,Ash,https://shop.example/a
b,Bolt,b@bolt.example,https://bolt.example,8,3,Elm,https://shop.example/b`;

  test("columns outside the model are left out, each with a note", () => {
    const file = read(shop, {}, model);
    expect(file.items[0].meta).toEqual({ link: "https://shop.example/a" });
    const left = notes(file).filter(({ message }) => /left out.*"meta"/.test(message));
    expect(left).toHaveLength(5);
  });

  test("options name more", () => {
    const [{ meta }] = read(
      shop,
      { name: "caption", link: "supplier url", meta: ["wholesale cost"] },
      model,
    ).items;
    expect(meta).toEqual({ name: "Ash", link: "https://acme.example", "wholesale cost": "4" });
  });
});

test.each(["meta", "ignore", "categories", "tags", "numbers"])(
  "%s can name a header with a comma",
  (option) => {
    const { columns, attributes } = open("comma-header", { [option]: ["Price, EUR,Year"] });
    const types = { categories: "category", tags: "tags", numbers: "number" };
    const expected = types[option]
      ? ["attribute", types[option]]
      : [option.replace("ignore", "ignored"), undefined];
    expect([columns[1].role, attributes[0]?.type]).toEqual(expected);
    expect([columns[2].role, attributes[1]?.type]).toEqual(expected);
  },
);

test("so can missing and id", () => {
  expect(open("comma-header", { missing: ["Price, EUR:1099"] }).items[0].missing).toEqual([
    "price, eur",
  ]);
  expect(open("comma-header", { id: "Price, EUR" }).items[0].id).toBe("1099");
});

describe("a second file", () => {
  const first = open("address");

  test("keeps its items' ids, and adds its new values to the model", () => {
    const { items, attributes } = open("address-corrected", {}, first);
    expect(items.slice(0, 3).map(({ id }) => id)).toEqual(first.items.map(({ id }) => id));
    expect(attributes[2]).toMatchObject({ values: ["Centre", "North", "East"] });
  });

  test("opens a category that would have too many", () => {
    const file = read(
      `Address,Rent,Bedrooms,Area\n${lines(300, (n) => `${n} Way,5,2,Area ${n}`)}`,
      {},
      first,
    );
    expect([file.problemCounts.error, file.attributes[2]]).toEqual([
      0,
      { name: "area", type: "category" },
    ]);
  });

  test("cannot add to a category whose values are in order", () => {
    const attributes = first.attributes.map((each) => ({ ...each, better: "higher" as const }));
    const [{ message }] = readCatalog(fixture("address-corrected"), {}, { attributes }).problems;
    expect(message).toMatch(/^row 5, column "Area": "East" is not one of/);
  });
});

test("a shop's rows of further variants are no items", () => {
  const file = read("Handle,Title,Price\nash,Ash,5\nash,,6\nelm,Elm,7\n");
  expect(file.items.map(({ id }) => id)).toEqual(["Ash", "Elm"]);
  expect(file.problems[0].message).toMatch(/with no name were skipped/);
});

test("a study that is sent as a catalog is told so, and a catalog is not", () => {
  const isTold = (bytes) =>
    readCatalog(bytes).problems.some(({ message }) => /like a study/.test(message));
  const studies = ["wide", "level-codes", "winner-loser", "best-worst"].map((name) =>
    fixture(name, "studies"),
  );
  expect([...studies, Buffer.from("userId,movieId,rating\n1,2,4\n")].map(isTold)).not.toContain(
    false,
  );
  expect([fixture("outlier"), Buffer.from("id,x,y\na,2,3\n")].map(isTold)).toEqual([false, false]);
});

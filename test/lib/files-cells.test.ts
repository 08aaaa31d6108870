import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type CatalogOptions, readCatalog, writeCsv } from "../../lib/files/index.ts";

interface Setting extends CatalogOptions {
  header?: string;
  /** Reads against a model in this unit. */
  unit?: string;
}

/** Each cell's value, or "gap" for a marked one, or the message that tells why it has none. */
function readColumn(cells: string[], { header = "x", unit, ...options }: Setting = {}) {
  const lines = cells.map((cell, row) => `r${row}\t"${cell.replaceAll('"', '""')}"`);
  const model = unit ? { attributes: [{ name: "x", type: "number" as const, unit }] } : undefined;
  const bytes = Buffer.from(`\ufeffid\t${header}\n${lines.join("\n")}`);
  const { items, problems } = readCatalog(bytes, options, model);
  return items.map(({ values }, index) => {
    const message = problems.find(({ row }) => row === index + 2)?.message ?? "";
    return values.x ?? (/so the value counts as unknown/.test(message) ? "gap" : message);
  });
}

const error = (message: RegExp) => expect.stringMatching(message);

test.each<[string[], unknown[], Setting?]>([
  [
    ["1.249,50 €", "1.300 €", "12,- €"],
    [1249.5, 1300, 12],
  ],
  [
    ["1 249,50", "1\u202f300", "1\u00a0000,5"],
    [1249.5, 1300, 1000.5],
  ],
  [
    ["1'249.50", "CHF 1’300", "Fr. 5.-"],
    [1249.5, 1300, 5],
  ],
  [
    ["1,23,456.5", "1,234,567", "1,234"],
    [123456.5, 1234567, 1234],
  ],
  [
    ["15%", "7.5 %"],
    [15, 7.5],
  ],
  [
    ["(12.50)", "($3)", "$(4)", "-$5", "$-6", "−7", "+8"],
    [-12.5, -3, -4, -5, -6, -7, 8],
  ],
  [
    ["1.5e3", "2E-2", ".011", "１２"],
    [1500, 0.02, 0.011, 12],
  ],
  [
    ["Yes", "n", "TRUE", "0", "1", "falsch"],
    [true, false, true, false, true, false],
  ],
  [
    ["5", "N/A", "", "-", "NaN", "#DIV/0!", "0"],
    [5, "gap", "gap", "gap", "gap", "gap", 0],
  ],
  [["2.5", "-1", "-1.00", "TBD"], [2.5, "gap", "gap", "gap"], { missing: ["-1", "x:tbd"] }],
  [["2", "-2"], [2, -2], { missing: ["id:-2"] }],
  [
    ["2", "-999", "0"],
    [2, error(/only negative/), 0],
  ],
  [["2", "-1"], [2, -1], { numbers: ["x"] }],
  [
    ["2", "-1", "-3"],
    [2, -1, -3],
  ],
  [
    ["1", "-1", "0"],
    [1, -1, 0],
  ],
  [
    ["9 °C", "-1 °C"],
    [9, -1],
  ],
  [
    ["4.1/5", "3 out of 5 stars", "4.5 ★ 700 ratings", "10+"],
    [4.1, 3, 4.5, 10],
  ],
  [
    ["2h 22min", "95 min", "1 hr 5 m"],
    [142, 95, 65],
  ],
  [
    ["1,200 sq ft", "950 sqft", "700 sq. ft."],
    [1200, 950, 700],
  ],
  [
    ["0.5Kg (1.1 lb)", "2kg (4.4 lb)"],
    [0.5, 2],
  ],
  [
    ["1.299", "899"],
    [1299, 899],
  ],
  [
    ["1.299 €", "2.450 €"],
    [1299, 2450],
  ],
  // Dates
  [
    ["2024-07-02", "2023-01-01T10:00:00Z", "2019"],
    [2024.5, 2023, 2019],
  ],
  [
    ["July 2, 2024", "2nd July 2024", "2-Jul-24", "Jan 2020"],
    [2024.5, 2024.5, 2024.5, 2020],
  ],
  [
    ["7/2/2024", "12/31/2024"],
    [2024.5, 2024.9973],
  ],
  [
    ["2/7/24", "31/12/24", "31/2/24"],
    [2024.5, 2024.9973, error(/not a date/)],
  ],
  [["7/2/2024"], [2024.5], { dates: "mdy" }],
  [["02.07.2024"], [2024.5]],
  // Lists
  [
    ["a, b", "B", "c, a", "", "N/A"],
    [["a", "b"], ["b"], ["c", "a"], [], "gap"],
  ],
  [
    ["Kids, Family|Art", "Jazz"],
    [["Kids, Family", "Art"], ["Jazz"]],
  ],
  [
    ["['a', \"b's\"]", '["c, d"]', "[]"],
    [["a", "b's"], ["c, d"], []],
  ],
  [
    ["Lyon, France", "Nice, France", "Lyon, France"],
    ["Lyon, France", "Nice, France", "Lyon, France"],
  ],
  [
    ["a; b", "c; d"],
    [
      ["a", "b"],
      ["c", "d"],
    ],
    { tags: ["x"] },
  ],
  [
    ["2", "3", "about 4"],
    [2, 3, error(/^row 4, column "x": "about 4" counts as unknown, .* not a number/)],
  ],
  [
    ["2", "3", "1e16"],
    [2, 3, error(/is beyond/)],
  ],
  [
    ["None", "Basic", "none", "BASIC."],
    ["None", "Basic", "None", "Basic"],
  ],
  [
    ["A+", "A", "a+", "A"],
    ["A+", "A", "A+", "A"],
  ],
  // Decimal separators
  [
    ["1.234", "7"],
    [error(/may be 1.234 or 1234; set "decimal"/), 7],
  ],
  [["1.234", "7"], [1234, 7], { decimal: "comma" }],
  [
    ["5k", "900", "1.2k"],
    [5000, 900, 1200],
  ],
  [
    ["$1.5M", "$900K"],
    [1_500_000, 900_000],
  ],
  [
    ["8GB", "512", "16GB", "4GB"],
    [8, error(/has no unit/), 16, 4],
  ],
  [
    ["$1,850", "$720"],
    [1850, 720],
  ],
  [
    ["1.234", "0.567"],
    [1.234, 0.567],
  ],
  [
    ["1.5", "2.5", "3,5"],
    [1.5, 2.5, error(/decimal point/)],
  ],
  // Units
  [
    ["2kg", "500 g", "3 KGS", "1 lb"],
    [2, 0.5, 3, 0.45359237],
  ],
  [
    ['13"', "14 in", "25.4cm"],
    [13, 14, 10],
  ],
  [
    ["4 cores", "1 Core", "8 cores"],
    [4, 1, 8],
  ],
  [
    ["$5", "6", "7 USD", "€8"],
    [5, error(/has no unit/), 7, error(/in €.*converted to \$/)],
  ],
  [
    ["$5", "6", "7"],
    [5, 6, 7],
  ],
  [
    ["256", "512", "1TB"],
    [256, 512, error(/has a unit, and most/)],
  ],
  [["256", "512", "1TB"], [256, 512, 1000], { header: "x (GB)" }],
  [["256", "512", "1TB"], [256, 512, 1000], { unit: "GB" }],
  [["512MB", "256MB", "128"], [0.512, 0.256, 0.128], { unit: "gb" }],
  [["1500", "2kg"], [1.5, 2], { header: "X [g]", unit: "kg" }],
  [["212 °F", "5°C"], [100, 5], { unit: "°C" }],
  [["5 €", "6"], [5, 6], { unit: "EUR" }],
  [["5"], [error(/is in €/)], { header: "x €", unit: "$" }],
  [
    ["100 Mbps", "100 MBps", "1 Gbps", "5 MB/s", "50 mbps"],
    [100, 800, 1000, 40, 50],
  ],
  [["100 MBps"], [800], { unit: "Mbps" }],
  [
    ["THB 50", "70 THB"],
    [50, 70],
  ],
  [["5G"], [error(/is in G,/)], { unit: "kg" }],
  [["5 kg"], [error(/is in kg/)], { unit: "GB" }],
])("%j", (cells, expected, setting) => {
  expect(readColumn(cells, setting)).toEqual(expected);
});

test("another column settles the decimal separator", () => {
  const { items } = readCatalog(Buffer.from("id;price;weight\na;1.234;1,5\nb;2.500;2\n"));
  expect(items.map(({ values }) => values.price)).toEqual([1234, 2500]);
});

test("amounts that Intl writes for a country are read back", async () => {
  const countries = fc.constantFrom(
    ...["en-US USD", "de-DE EUR", "fr-FR EUR", "de-CH CHF", "en-IN INR", "sv-SE SEK", "pt-BR BRL"],
  );
  const cents = fc.array(fc.integer({ min: -1e9, max: 1e9 }), { minLength: 1 });
  const signs = fc.constantFrom("standard" as const, "accounting" as const);
  await fc.assert(
    fc.property(countries, signs, cents, (country, currencySign, all) => {
      const [locale, currency] = country.split(" ");
      const { format } = new Intl.NumberFormat(locale, {
        style: "currency",
        currency,
        currencySign,
      });
      const amounts = all.map((each) => each / 100);
      expect(readColumn(amounts.map(format))).toEqual(amounts);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("numbers that Rather writes are read back", async () => {
  const numbers = fc.array(fc.double({ min: -1e9, max: 1e9, noNaN: true }), { minLength: 1 });
  const model = { attributes: [{ name: "x", type: "number" as const }] };
  await fc.assert(
    fc.property(numbers, (all) => {
      const csv = writeCsv(["id", "x"], [...all.entries()]);
      const { items } = readCatalog(Buffer.from(csv), { decimal: "point" }, model);
      expect(items.map(({ values }) => values.x)).toEqual(all.map((each) => each + 0));
    }),
    { seed: 2 },
  );
});

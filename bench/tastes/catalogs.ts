// Real item lists, described as a developer would: `better` where everyone agrees, and no `range`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import { seededRandom, shuffle } from "../../lib/math/random.ts";

export type Values = Record<string, number | boolean | string>;

export interface Item {
  readonly id: string;
  readonly values: Values;
}

export type Attribute = { name: string; better?: "higher" | "lower" } & (
  | { type: "number" }
  | { type: "boolean" }
  | { type: "category"; values: string[] }
);

export interface Catalog {
  readonly name: string;
  /** Constants may be tuned on the development catalogs, and figures come from the others. */
  readonly use: "development" | "report";
  readonly credit: string;
  readonly attributes: Attribute[];
  readonly items: Item[];
}

type Row = Record<string, unknown>;
/** An attribute, and how to read it from a row. An unordered category's values come from the rows. */
type Column = readonly [attribute: Attribute, read: (row: Row) => unknown];

interface Source extends Pick<Catalog, "use" | "credit"> {
  /** A `.csv` in the data folder, or a path in the vega-datasets package. */
  readonly file: string;
  readonly columns: readonly Column[];
  readonly sample?: number;
}

const number = (name: string, header = name, better?: Attribute["better"]): Column => [
  { name, type: "number", ...(better && { better }) },
  (row) => Number.parseFloat(String(row[header])),
];
const year = (header: string): Column => [
  { name: "year", type: "number" },
  (row) => Number(/\d{4}/.exec(String(row[header]))?.[0]),
];
const flag = (name: string): Column => [{ name, type: "boolean" }, (row) => row[name] === "1"];
const category = (name: string, header = name): Column => [
  { name, type: "category", values: [] },
  (row) => row[header],
];
const grade = (name: string, lowestFirst: string): Column => [
  { name, type: "category", values: lowestFirst.split(","), better: "higher" },
  (row) => row[name],
];

const DIAMONDS: Source = {
  use: "report",
  credit: "The R package ggplot2 (MIT), by way of mwaskom/seaborn-data",
  file: "diamonds.csv",
  columns: [
    number("price", "price", "lower"),
    number("carat", "carat", "higher"),
    grade("cut", "Fair,Good,Very Good,Premium,Ideal"),
    grade("color", "J,I,H,G,F,E,D"),
    grade("clarity", "I1,SI2,SI1,VS2,VS1,VVS2,VVS1,IF"),
    number("depth"),
    number("table"),
  ],
};

const SOURCES: Record<string, Source> = {
  cars: {
    use: "development",
    credit: "The StatLib Datasets Archive, by way of vega-datasets",
    file: "vega-datasets/data/cars.json",
    columns: [
      number("mpg", "Miles_per_Gallon", "higher"),
      number("horsepower", "Horsepower", "higher"),
      number("secondsTo60", "Acceleration", "lower"),
      number("cylinders", "Cylinders"),
      number("weight", "Weight_in_lbs"),
      year("Year"),
      category("origin", "Origin"),
    ],
  },
  movies: {
    use: "development",
    credit: "The movies of vega-datasets",
    file: "vega-datasets/data/movies.json",
    columns: [
      number("audience", "IMDB Rating", "higher"),
      number("critics", "Rotten Tomatoes Rating", "higher"),
      number("votes", "IMDB Votes", "higher"),
      number("gross", "Worldwide Gross"),
      number("budget", "Production Budget"),
      number("minutes", "Running Time min"),
      category("certificate", "MPAA Rating"),
    ],
  },
  diamonds: DIAMONDS,
  "diamonds-2000": { ...DIAMONDS, sample: 2000 },
  candy: {
    use: "report",
    credit: 'FiveThirtyEight, "The Ultimate Halloween Candy Power Ranking" (CC BY 4.0)',
    file: "candy.csv",
    columns: [
      number("price", "pricepercent", "lower"),
      number("popularity", "winpercent", "higher"),
      number("sugar", "sugarpercent"),
      ..."chocolate fruity caramel peanutyalmondy nougat crispedricewafer hard bar pluribus"
        .split(" ")
        .map(flag),
    ],
  },
  penguins: {
    use: "report",
    credit: "Gorman and Palmer Station LTER (CC0), by way of vega-datasets",
    file: "vega-datasets/data/penguins.json",
    columns: [
      number("beakLength", "Beak Length (mm)"),
      number("beakDepth", "Beak Depth (mm)"),
      number("flipper", "Flipper Length (mm)"),
      number("mass", "Body Mass (g)"),
      category("species", "Species"),
      category("island", "Island"),
    ],
  },
  countries: {
    use: "report",
    credit: "Gapminder (CC BY 4.0), by way of vega-datasets",
    file: "vega-datasets/data/gapminder-health-income.csv",
    columns: [
      number("income", "income", "higher"),
      number("lifespan", "health", "higher"),
      number("population"),
      category("region"),
    ],
  },
};

function readRows(file: string, folder: string | undefined): Row[] {
  const root = file.includes("/") ? join(import.meta.dirname, "../../node_modules") : folder;
  if (!root) throw new Error(`${file} is read from a data folder, and none was given.`);
  const text = readFileSync(join(root, file), "utf8");
  return file.endsWith(".json") ? JSON.parse(text) : csvParse(text);
}

/** Rows with a gap are left out. */
export function loadCatalog(name: string, folder?: string): Catalog {
  if (!Object.hasOwn(SOURCES, name))
    throw new Error(`The catalogs are ${Object.keys(SOURCES).join(", ")}, and not ${name}.`);
  const { use, credit, file, columns, sample } = SOURCES[name];
  const whole = readRows(file, folder)
    .map((row) => Object.fromEntries(columns.map(([{ name }, read]) => [name, read(row)])))
    .filter((values) => Object.values(values).every((each) => each !== null && !Number.isNaN(each)))
    .map((values, index) => ({ id: String(index), values: values as Values }));
  const items = sample ? shuffle(whole, seededRandom(name)).slice(0, sample) : whole;
  const attributes = columns.map(([attribute]) =>
    attribute.type === "category" && !attribute.better
      ? {
          ...attribute,
          values: [...new Set(items.map(({ values }) => `${values[attribute.name]}`))],
        }
      : attribute,
  );
  return { name, use, credit, attributes, items };
}

/** `choice` is `development`, `report`, or names with commas between. */
export function loadCatalogs(choice: string, folder?: string): Catalog[] {
  const used = Object.keys(SOURCES).filter((name) => SOURCES[name].use === choice);
  return (used.length > 0 ? used : choice.split(",")).map((name) => loadCatalog(name, folder));
}

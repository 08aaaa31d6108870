import type { Weight } from "../model/definition.ts";
import { own } from "../model/fields.ts";
import type { WeightsByName } from "../model/weights.ts";
import type { FileModel } from "./columns/plan.ts";
import type { CsvCell } from "./write.ts";

interface UserWeights extends WeightsByName {
  readonly id: string;
  readonly answers: number;
}

interface WeightsTable {
  readonly header: string[];
  readonly rows: CsvCell[][];
}

/** The way to each weight: attribute, then the context's value, then the category's. */
function weightPaths({ attributes, contexts = [] }: FileModel): string[][] {
  return attributes.flatMap((attribute) => {
    const levels = [
      contexts.find(({ name }) => name === attribute.by)?.values,
      attribute.type === "category" ? attribute.values : undefined,
    ];
    let paths = [[attribute.name]];
    for (const values of levels) {
      if (values) paths = paths.flatMap((path) => values.map((value) => [...path, value]));
    }
    return paths;
  });
}

/** The escapes keep the attribute "a.b" apart from the value "b" of the attribute "a". */
function columnName(path: readonly string[]): string {
  return path.map((key) => key.replace(/[.\\]/g, "\\$&")).join(".");
}

/** Tags and open categories have any values, so their weights share one cell, as JSON. */
function cellAt(root: Weight, path: readonly string[]): CsvCell {
  let node: Weight | undefined = root;
  for (const key of path) node = typeof node === "object" ? own(node, key) : undefined;
  return typeof node === "object" ? JSON.stringify(node) : node;
}

/** A row for each user. The columns depend on the model alone, so that all pages line up. */
export function weightsTable(model: FileModel, users: readonly UserWeights[]): WeightsTable {
  const paths = [
    ...weightPaths(model).map((path) => ["weights", ...path]),
    ...model.attributes.map(({ name }) => ["importance", name]),
  ];
  const rows = users.map(({ id, answers, weights, importance }) => [
    id,
    answers,
    ...paths.map((path) => cellAt({ weights, importance }, path)),
  ]);
  return { header: ["user", "answers", ...paths.map(columnName)], rows };
}

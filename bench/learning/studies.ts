// Real people's choices, from a CSV with one row for each option shown: `respondent`, `task`,
// `option`, `chosen`, and then the attributes.
import { readFileSync } from "node:fs";
import { csvParse } from "d3-dsv";
import type { Attribute } from "../../lib/model/definition.ts";
import type { Values } from "../../lib/model/values.ts";

export interface Task {
  readonly type: "choice";
  readonly options: { values: Values }[];
  chosen: number;
}

export interface Study {
  /** With no `better`, and ranges that span the whole file. */
  readonly attributes: Attribute[];
  /** Each respondent's tasks, in the order of their numbers. */
  readonly respondents: Task[][];
}

const KEYS = ["respondent", "task", "option", "chosen"];

export function readStudy(file: string): Study {
  const rows = csvParse(readFileSync(file, "utf8"));
  const attributes = rows.columns
    .filter((name) => !KEYS.includes(name))
    .map((name): Attribute => {
      const values = [...new Set(rows.map((row) => row[name]))].sort();
      const numbers = values.map(Number);
      if (numbers.some(Number.isNaN)) return { name, type: "category", values };
      return { name, type: "number", range: [Math.min(...numbers), Math.max(...numbers)] };
    });
  const toTask = (shown: (typeof rows)[number][]): Task => ({
    type: "choice",
    chosen: shown.findIndex(({ chosen }) => chosen === "1"),
    options: shown.map((row) => ({
      values: Object.fromEntries(
        attributes.map(({ name, type }) => [
          name,
          type === "number" ? Number(row[name]) : row[name],
        ]),
      ),
    })),
  });
  const inOrder = rows.toSorted(
    (left, right) => +left.respondent - +right.respondent || +left.task - +right.task,
  );
  const respondents = [...Map.groupBy(inOrder, ({ respondent }) => respondent).values()].map(
    (own) => [...Map.groupBy(own, ({ task }) => task).values()].map(toTask),
  );
  return { attributes, respondents };
}

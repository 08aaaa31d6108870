// Logged answers as a table with a row for each option. Nothing of them is left out.

import { type Answer, shownOptions } from "../../answers/index.ts";
import type { Attribute } from "../../attributes/index.ts";
import type { FileModel } from "../columns/plan.ts";
import type { CsvCell } from "../write.ts";
import { COLUMNS, type Fields, toText } from "./cells.ts";

/** Allowed for each cell, so that a page which is mostly empty cells still imports whole. */
const CELL_BYTES = 4;

/** What the rows of an answer repeat, beside its own content. */
export function tableBytes({ attributes }: FileModel, user: string, answer: Answer): number {
  const row = user.length + answer.id.length + CELL_BYTES * (COLUMNS.length + attributes.length);
  return row * Math.max(1, shownOptions(answer).length);
}

function toDetails(fields: Fields): string {
  return JSON.stringify(fields).replace(/^{}$/, "");
}

/** Undefined for a value from before the attribute became a category, or stopped being one. */
function toCell({ type }: Attribute, value: unknown): CsvCell {
  if ((type === "category") !== (typeof value === "string")) return undefined;
  if (typeof value === "string") return toText(value);
  return typeof value === "object" ? JSON.stringify(value) : (value as CsvCell);
}

interface UsersAnswer {
  readonly user: string;
  readonly createdAt: string;
}

export function answersTable(
  { attributes }: FileModel,
  answers: readonly (UsersAnswer & Answer)[],
): { header: string[]; rows: CsvCell[][] } {
  const rows = answers.flatMap((answer) => {
    const { user, createdAt, id, type, options, item, before, after, chosen, value, ...rest } =
      answer as typeof answer & Fields;
    const start = [toText(user), toText(id), type, createdAt];
    const shown = shownOptions(answer);
    if (shown.length === 0)
      return [[...start, "", "", "", "", toDetails(rest), "", ...attributes.map(() => "")]];
    return shown.map(({ id: item, values, ...more }, at) => {
      const left = new Map<string, unknown>(Object.entries(values));
      const cells = attributes.map((each) => {
        const cell = "whole" in more ? undefined : toCell(each, left.get(each.name));
        if (cell !== undefined) left.delete(each.name);
        return cell;
      });
      return [
        ...start,
        at + 1,
        item === undefined ? "" : toText(item),
        chosen === undefined ? "" : Number(chosen === at),
        value as number | undefined,
        at === 0 ? toDetails(rest) : "",
        toDetails({ ...more, values: left.size > 0 ? Object.fromEntries(left) : undefined }),
        ...cells,
      ];
    });
  });
  return { header: [...COLUMNS, ...attributes.map(({ name }) => toText(name))], rows };
}

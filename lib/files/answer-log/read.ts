// Exported answers, back into the form that a log keeps.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { z } from "zod";
import { type Answer, loggedAnswerSchema, shownOptions } from "../../answers/index.ts";
import type { Attribute } from "../../attributes/index.ts";
import { LIMITS } from "../../limits.ts";
import { idSchema, nestsWithin } from "../../model/fields.ts";
import { describeIssues } from "../../model/issues.ts";
import { Problem, quote } from "../../problem.ts";
import type { FileModel } from "../columns/plan.ts";
import { FILE_LIMITS } from "../limits.ts";
import type { StudyOptions } from "../options.ts";
import { ProblemLog } from "../problems.ts";
import { readStudy, type StudyFile } from "../study/study.ts";
import { openSource, type Row, readRecords } from "../table/records.ts";
import { readText } from "../table/text.ts";
import { COLUMNS, type Fields, fromJson, fromText } from "./cells.ts";

const IS_LOG = /^"?user\W{1,3}answer_id\W{1,3}answer_type\W/m;
/** In bytes. It holds those headers under a `sep=` line, even in UTF-16. */
const OPENING = 100;

export interface LoggedStudyAnswer {
  readonly id: string;
  /** It holds the values that the user saw, which need not suit the model any more. */
  readonly logged: Answer;
}

export interface AnswerLog extends Omit<StudyFile, "respondents"> {
  readonly respondents: { readonly user: string; readonly answers: LoggedStudyAnswer[] }[];
}

function isBounded(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) <= LIMITS.magnitude ** 2;
  return typeof value !== "object" || Object.values(value ?? {}).every(isBounded);
}

/** A log's schema has only the shape. These keep an edited file to what a request could have stored. */
const entrySchema = z.object({
  user: idSchema,
  answer_id: idSchema,
  answer: loggedAnswerSchema
    .refine(
      (answer) => nestsWithin(answer, LIMITS.depth) && isBounded(answer),
      "has a number that is too large, or nests too deep",
    )
    .refine(
      (answer) =>
        shownOptions(answer).length <=
        (answer.type === "click" ? LIMITS.clickOptions : LIMITS.options),
      "has too many options",
    )
    .refine(
      (answer) =>
        answer.type !== "rating" ||
        (answer.value >= answer.scale[0] && answer.value <= answer.scale[1]),
      "has a rating outside its scale",
    ),
});

function cellOf({ cells }: Row, column: (typeof COLUMNS)[number]): string {
  return cells[COLUMNS.indexOf(column)] ?? "";
}

function detailsOf(row: Row, column: "details" | "option_details"): Fields {
  return { ...(fromJson(cellOf(row, column) || "{}") as Fields) };
}

function toOption(row: Row, attributes: readonly Attribute[]): Fields {
  const details = detailsOf(row, "option_details");
  const values = attributes.flatMap(({ name, type }, at) => {
    const cell = row.cells[COLUMNS.length + at];
    return cell ? [[name, type === "category" ? fromText(cell) : fromJson(cell)]] : [];
  });
  return {
    ...(cellOf(row, "item") && { id: fromText(cellOf(row, "item")) }),
    ...details,
    values: { ...Object.fromEntries(values), ...(details.values as Fields) },
  };
}

function toEntry(
  rows: readonly Row[],
  attributes: readonly Attribute[],
): z.infer<typeof entrySchema> {
  const [first] = rows;
  if (rows.some((row, at) => Number(cellOf(row, "option") || 1) !== at + 1))
    throw new Problem(
      "invalid",
      "an answer's options must count from 1; sort the rows as they were exported",
    );
  const marked = rows.filter((row) => cellOf(row, "chosen") === "1");
  if (marked.length > 1) throw new Problem("invalid", "several options are chosen; mark one");
  const options = rows.map((row) => toOption(row, attributes));
  const id = fromText(cellOf(first, "answer_id"));
  // The schema of the answer's type keeps those of these fields that it has.
  const answer = {
    ...detailsOf(first, "details"),
    id,
    type: cellOf(first, "answer_type"),
    options,
    item: options[0],
    before: options[0],
    after: options[1],
    chosen: marked.length > 0 ? rows.indexOf(marked[0]) : null,
    value: fromJson(cellOf(first, "rating") || "null"),
  };
  const entry = { user: fromText(cellOf(first, "user")), answer_id: id, answer };
  const { data, error } = entrySchema.safeParse(entry);
  if (error) throw describeIssues(error.issues, entry);
  return data;
}

function readHeader({ cells }: Row, model: FileModel | undefined): Attribute[] {
  const changed = COLUMNS.findIndex((name, at) => cells[at] !== name);
  if (changed >= 0)
    throw new Problem(
      "invalid",
      `column ${changed + 1} of exported answers must be ${quote(COLUMNS[changed])}; put it back`,
    );
  if (!model)
    throw new Problem(
      "invalid",
      "exported answers need their model; make it first, with the same definition and items",
    );
  return cells.slice(COLUMNS.length).map((cell) => {
    const attribute = model.attributes.find(({ name }) => name === fromText(cell));
    if (attribute) return attribute;
    throw new Problem(
      "invalid",
      `column ${quote(cell)} is not an attribute of the model; add it there, or delete the column`,
    );
  });
}

/** The rows of each answer. Pages that were joined repeat the header. */
function* byAnswer(header: Row, records: Iterable<Row>): Generator<Row[]> {
  const most = Math.floor(Math.min(FILE_LIMITS.rows, FILE_LIMITS.cells / header.cells.length));
  const keyOf = (row: Row): string => `${cellOf(row, "user")}\0${cellOf(row, "answer_id")}`;
  const rows: Row[] = [];
  for (const row of records) {
    if (row.number > most)
      throw new Problem("too-large", `the file has over ${most} rows; send its pages one by one`);
    if (cellOf(row, "answer_type") === "answer_type") continue;
    if (rows.length > 0 && keyOf(rows[0]) !== keyOf(row)) yield rows.splice(0);
    rows.push(row);
  }
  if (rows.length > 0) yield rows;
}

function readAnswerLog(bytes: Uint8Array, options: StudyOptions, model?: FileModel): AnswerLog {
  const log = new ProblemLog();
  const records = readRecords(openSource(readText(bytes, options.encoding, log), options));
  const header: Row = records.next().value;
  const attributes = readHeader(header, model);
  const byUser = new Map<string, Map<string, LoggedStudyAnswer>>();
  for (const rows of byAnswer(header, records)) {
    try {
      const { user, answer } = toEntry(rows, attributes);
      const name = (options.userPrefix ?? "") + user;
      const own = byUser.get(name) ?? new Map();
      if (name.length > LIMITS.idLength)
        throw new Problem("invalid", 'the user\'s id is too long with "userPrefix"; shorten that');
      if (own.has(answer.id))
        throw new Problem("invalid", `answer ${quote(answer.id)} came before; keep it once`);
      byUser.set(name, own.set(answer.id, { id: answer.id, logged: answer }));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      log.add("error", { row: rows[0].number }, error.message);
    }
  }
  const respondents = Array.from(byUser, ([user, own]) => ({ user, answers: [...own.values()] }));
  return {
    attributes: [...(model?.attributes ?? [])],
    items: [],
    columns: [],
    respondents,
    ...log.findings(),
  };
}

/** Reads what `answersTable` wrote, which it knows by the header, or else a study. */
export function readAnswers(
  bytes: Uint8Array,
  options: StudyOptions = {},
  model?: FileModel,
): AnswerLog | StudyFile {
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8");
  const isLog = IS_LOG.test(decoder.decode(bytes.subarray(0, OPENING)));
  return (isLog ? readAnswerLog : readStudy)(bytes, options, model);
}

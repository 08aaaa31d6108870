// What a study's tool wrote beside the attributes: rows that are no options, codes and bookkeeping.
import { plainCode } from "../cells/numbers.ts";
import type { Hints } from "../columns/plan.ts";
import type { Sheet } from "../columns/sheet.ts";
import type { Survey } from "../columns/survey.ts";
import { labelOf } from "../table/names.ts";
import { isPlace } from "./grid.ts";
import { isBookkeeping, type Keys } from "./keys.ts";
import { createPicker, NONE } from "./marks.ts";
import type { Shown, Tasks } from "./tasks.ts";

/** Of tasks, as many as may be mistakes in the data. */
const SLIPS = 0.01;

/** Whether a column that was only guessed to say so is an attribute, such as "in stock". */
export function choosesUnavailable({ tasks }: Tasks): boolean {
  const isChosen = createPicker(tasks, "mark");
  const off = tasks.filter((task) =>
    task.some((each) => each.kind === "unavailable" && isChosen(each)),
  );
  return off.length > tasks.length * SLIPS;
}

/** Marks the rows that stand for "none of these": by their label, or by being empty in every task. */
export function markNoneRows({ table, log }: Sheet, keys: Keys, { tasks, varying }: Tasks): void {
  const described = table.columns.filter(
    (column) =>
      varying.has(column.index) && !isBookkeeping(column) && !Object.values(keys).includes(column),
  );
  const indexes = described.map(({ index }) => String.fromCharCode(index));
  const isEmpty = ({ filled }: Shown): boolean => !indexes.some((index) => filled.includes(index));
  const isLast = (task: readonly Shown[]): boolean => {
    const last = task[task.length - 1];
    return (
      task.length > 2 &&
      last.kind === "option" &&
      last.item === "" &&
      isEmpty(last) &&
      (last.option === "" || isPlace(last.option))
    );
  };
  const endsEmpty = indexes.length > 0 && tasks.every(isLast);
  if (endsEmpty) {
    const detail =
      'is all zeros, as the last option of each task is, so it was read as "none of these"';
    log.add("note", { row: tasks[0].at(-1)?.row }, detail);
  }
  for (const task of tasks) {
    for (const shown of task) {
      const isNone =
        NONE.test(shown.option) || NONE.test(shown.item) || (endsEmpty && shown === task.at(-1));
      if (isNone && shown.kind === "option") shown.kind = "none";
    }
  }
}

/** The most levels that a designed attribute has. */
const MOST_LEVELS = 30;

function holdsLevels({ texts }: Survey): boolean {
  const { size } = texts;
  return (
    size > 1 &&
    size <= MOST_LEVELS &&
    [...texts.keys()].every((text) => /^[1-9]\d?(?:\.0)?$/.test(text) && +text <= size)
  );
}

export function hasLabels({ surveys }: Sheet, { option, item }: Keys): boolean {
  return (
    !item &&
    option !== undefined &&
    ![...surveys[option.index].texts.keys()].map(plainCode).every(isPlace)
  );
}

/** What the design says of the columns, which their cells alone do not. */
export function findHints(sheet: Sheet, keys: Keys, { varying }: Tasks): Hints {
  const { surveys, listed, log } = sheet;
  const hints: Hints = { kinds: new Map(), reasons: new Map() };
  const others = surveys.filter(({ column }) => !Object.values(keys).includes(column));
  for (const { column } of others) {
    // What all the options of a task share, such as the respondent's age, cancels out of a score.
    if (keys.rating ? keys.item : !varying.has(column.index)) {
      hints.reasons.set(
        column,
        keys.rating ? "belongs in the catalog" : "never differs within a task",
      );
    } else if (isBookkeeping(column) || !column.header)
      hints.reasons.set(column, "keeps the study's books");
  }
  if (keys.option && hasLabels(sheet, keys)) hints.kinds.set(keys.option, "category");

  const described = others.filter(({ column }) => !hints.reasons.has(column));
  const coded = described.filter(holdsLevels);
  // Sawtooth calls its options concepts. Elsewhere, amounts do not all run 1, 2, 3.
  const isCoded =
    keys.option?.words === "concept" || (coded.length > 1 && coded.length === described.length);
  for (const { column } of isCoded ? coded.filter((each) => !listed.has(each.column)) : []) {
    hints.kinds.set(column, "category");
    log.add(
      "note",
      { column: labelOf(column) },
      'was read as codes of levels; if they are amounts, list it in "numbers"',
    );
  }
  return hints;
}

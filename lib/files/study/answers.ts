import type { Attribute } from "../../attributes/index.ts";
import { LIMITS } from "../../limits.ts";
import { own } from "../../model/fields.ts";
import type { Option } from "../../model/items.ts";
import type { Reading } from "../columns/reader.ts";
import { digest } from "../digest.ts";
import type { ProblemLog } from "../problems.ts";
import type { Keys } from "./keys.ts";
import { createChoiceReader, type Shown } from "./tasks.ts";

export interface StudyAnswer {
  readonly id: string;
  readonly type: "choice";
  readonly options: Option[];
  readonly chosen: number;
  readonly context?: Record<string, string>;
}

interface Design {
  readonly tasks: readonly Shown[][];
  readonly keys: Keys;
  /** The attributes that the options carry. With none, an option is an item's id. */
  readonly shown: readonly Attribute[];
  readonly contexts: readonly Attribute[];
  readonly study: string | undefined;
}

/**
 * Most studies number their tasks from 1, so an unnamed one is told from the next by its cells.
 * A name ties the id to the task instead: a changed answer then clashes, and is not counted twice.
 */
function answerId(task: readonly Shown[], study: string | undefined): string {
  if (!study) return digest(task.map((each) => each.digest).join());
  const id = `${study}:${task[0].task}`;
  return id.length <= LIMITS.idLength ? id : `${study}:${digest(task[0].task)}`;
}

/** In place, since a copy of every row's values would double the memory. */
function keepOnly(names: ReadonlySet<string>, reading: Reading): Reading {
  const { values } = reading;
  for (const name of Object.keys(values).reverse()) if (!names.has(name)) delete values[name];
  const missing = reading.missing?.filter((name) => names.has(name));
  if (missing?.length === reading.missing?.length) return reading;
  return missing?.length ? { values, missing } : { values };
}

export function createAnswerMaker(
  { tasks, keys, shown, contexts, study }: Design,
  log: ProblemLog,
): (task: readonly Shown[]) => StudyAnswer | undefined {
  const readChoice = createChoiceReader(tasks, keys, log);
  const names = new Set(shown.map(({ name }) => name));

  const readContext = (task: readonly Shown[], name: string): [string, string] => {
    const [value, ...others] = task.map(({ reading }) => own(reading.values, name));
    const isGap = task[0].reading.missing?.includes(name);
    if (isGap || others.some((other) => other !== value)) {
      const detail = "is a context; give it the same value in every row of the task";
      log.add("error", { row: task[0].row, column: name }, detail);
    }
    return [name, String(value)];
  };
  const toOption = ({ item, reading }: Shown): Option => {
    if (item === undefined) return keepOnly(names, reading);
    return names.size === 0 ? item : { id: item, ...keepOnly(names, reading) };
  };

  return (task) => {
    const chosen = readChoice(task);
    if (chosen === undefined) return undefined;
    const context = contexts.map(({ name }) => readContext(task, name));
    return {
      id: answerId(task, study),
      type: "choice",
      options: task.map(toOption),
      chosen,
      ...(context.length > 0 && { context: Object.fromEntries(context) }),
    };
  };
}

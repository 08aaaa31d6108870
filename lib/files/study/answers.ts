import type { Attribute } from "../../attributes/index.ts";
import { LIMITS } from "../../limits.ts";
import { idSchema, own } from "../../model/fields.ts";
import type { Option } from "../../model/items.ts";
import type { Reading } from "../columns/reader.ts";
import { digest } from "../digest.ts";
import { createNumbering } from "../ids.ts";
import type { StudyOptions } from "../options.ts";
import type { ProblemLog } from "../problems.ts";
import type { Keys } from "./keys.ts";
import type { Shown } from "./tasks.ts";

type Comparison =
  | { type: "choice"; chosen: number | null; noneOffered?: boolean }
  | { type: "ranking" }
  | { type: "tie" };
type Verdict =
  | { type: "like" }
  | { type: "dislike" }
  | { type: "rating"; value: number; scale: [number, number] };

/** An answer that is still about rows. */
export type Draft = (Comparison | Verdict) & { readonly options: readonly Shown[] };

export type StudyAnswer = { id: string; context?: Record<string, string> } & (
  | (Comparison & { options: Option[] })
  | (Verdict & { item: Option })
);

export interface Respondent {
  readonly user: string;
  /** In the order of their tasks. */
  readonly answers: StudyAnswer[];
}

interface Design extends Pick<StudyOptions, "study" | "userPrefix"> {
  readonly keys: Keys;
  /** Whether an option is an item's id alone, and carries no values. */
  readonly isByItem: boolean;
  readonly contexts: readonly Attribute[];
  readonly read: (task: readonly Shown[]) => Draft[];
}

const NO_READING: Reading = { values: {} };

/**
 * Most studies number their tasks from 1, so an unnamed one is told from the next by its cells.
 * A name ties the id to the task instead: a changed answer then clashes, and is not counted twice.
 */
function taskId(task: readonly Shown[], { study, keys }: Design): string {
  const cells = task.length === 1 ? task[0].digest : digest(task.map((each) => each.digest).join());
  if (!study) return cells;
  const name = keys.rating ? task[0].item || cells : task[0].task;
  const id = `${study}:${name}`;
  return id.length <= LIMITS.idLength ? id : `${study}:${digest(name)}`;
}

/** Takes the contexts out of the rows' values, in place, since a copy would double the memory. */
function takeContext(
  task: readonly Shown[],
  { contexts }: Design,
  log: ProblemLog,
): Pick<StudyAnswer, "context"> {
  const readings = task.flatMap(({ reading }) => reading ?? []);
  const entries = contexts.map(({ name }) => {
    const [value, ...others] = readings.map(({ values }) => own(values, name));
    if (value === undefined || others.some((other) => other !== value)) {
      log.add(
        "error",
        { row: task[0].row, column: name },
        "is a context; give it the same value in every row of the task",
      );
    }
    for (const { values } of readings) delete values[name];
    return [name, String(value)];
  });
  return entries.length > 0 ? { context: Object.fromEntries(entries) } : {};
}

export function toRespondents(
  tasks: readonly Shown[][],
  design: Design,
  log: ProblemLog,
): Respondent[] {
  const { keys, isByItem, userPrefix = "" } = design;
  const toOption = ({ row, item, reading = NO_READING }: Shown): Option => {
    if (!keys.item) return reading;
    if (!idSchema.safeParse(item).success)
      log.add("error", { row, column: keys.item.header, value: item }, "needs an item's id");
    return isByItem ? item : { id: item, ...reading };
  };
  const respondents: Respondent[] = [];
  let number = createNumbering();
  for (const task of tasks) {
    const drafts = design.read(task);
    if (drafts.length === 0) continue;
    if (keys.respondent && respondents.at(-1)?.user !== task[0].user) number = createNumbering();
    const base = taskId(task, design);
    const context = takeContext(task, design, log);
    const answers = drafts.map(({ options, ...draft }): StudyAnswer => {
      const id = number(base);
      return draft.type === "choice" || draft.type === "ranking" || draft.type === "tie"
        ? { id, ...draft, options: options.map(toOption), ...context }
        : { id, ...draft, item: toOption(options[0]), ...context };
    });
    const user = task[0].user || `${userPrefix}anon-${digest(answers[0].id)}`;
    if (respondents.at(-1)?.user === user)
      respondents[respondents.length - 1].answers.push(...answers);
    else respondents.push({ user, answers });
  }
  return respondents;
}

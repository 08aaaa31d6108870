// What the marks in a task's rows say: a choice, a tie, a best and a worst, or a ranking.
import { LIMITS } from "../../limits.ts";
import { quote } from "../../problem.ts";
import { isBlank } from "../cells/gaps.ts";
import { parseBoolean, wordKey } from "../cells/words.ts";
import type { ProblemLog, Severity } from "../problems.ts";
import { labelOf } from "../table/names.ts";
import type { Draft } from "./answers.ts";
import type { Keys } from "./keys.ts";
import type { Shown } from "./tasks.ts";

export const NONE =
  /^(?:none(?: of (?:these|them|the above))?|neither|no[ _-]?choice|opt[ _-]?out)$/i;
const TIE = /^(?:tie|draw|equal|same|both)\b/i;
const WORST = /^(?:-1|worst|least)$/i;
const BEST = /^(?:x|best|most)$/i;

type Field = "mark" | "worst";

/** Some tools tick the chosen row, and others repeat its name on every row of the task. */
export function createPicker(
  tasks: readonly Shown[][],
  field: Field,
): (shown: Shown) => boolean | undefined {
  const full = tasks.filter((task) => task.length > 1);
  if (full.every((task) => task.every((each) => each[field] === task[0][field]))) {
    const names = (label: "item" | "option") => (shown: Shown) =>
      shown[field] !== "" && wordKey(shown[label]) === wordKey(shown[field]);
    const [byItem, byOption] = [names("item"), names("option")];
    const [items, options] = [byItem, byOption].map(
      (by) => full.filter((task) => task.some(by)).length,
    );
    if (items + options > 0) return items >= options ? byItem : byOption;
  }
  return (shown) => {
    const mark = shown[field];
    if (WORST.test(mark)) return field === "worst";
    return !isBlank(mark) && (BEST.test(mark) || parseBoolean(mark));
  };
}

/** A choice among more options than an answer holds is several choices, each against a part of them. */
function choices(
  options: readonly Shown[],
  chosen: Shown | undefined,
  noneOffered: boolean,
): Draft[] {
  const others = options.filter((each) => each !== chosen);
  const parts = Math.ceil(others.length / (LIMITS.options - (chosen ? 1 : 0)));
  return Array.from({ length: parts }, (_, part) => {
    const shown = options.filter(
      (each) => each === chosen || others.indexOf(each) % parts === part,
    );
    const place = chosen ? shown.indexOf(chosen) : null;
    return { type: "choice", options: shown, chosen: place, ...(noneOffered && { noneOffered }) };
  });
}

/** The best beats all the rest, and each of those beats the worst. Nothing orders the middle. */
function bestAndWorst(options: readonly Shown[], best: Shown | undefined, worst: Shown): Draft[] {
  const middle = options.filter((each) => each !== best && each !== worst);
  if (best && middle.length <= 1) return [{ type: "ranking", options: [best, ...middle, worst] }];
  const pairs = middle.flatMap((each) => choices([each, worst], each, false));
  return [...(best ? choices(options, best, false) : []), ...pairs];
}

/** Options with no rank lose to the last that has one. */
function ranked(options: readonly Shown[]): Draft[] | undefined {
  const placed = options.filter(({ mark }) => !isBlank(mark)).sort((a, b) => +a.mark - +b.mark);
  if (placed.some(({ mark }, index) => !(+mark > +(placed[index - 1]?.mark ?? -1))))
    return undefined;
  const rest = options.filter((each) => !placed.includes(each));
  const drafts: Draft[] = [];
  for (let start = 0; start < placed.length - 1; start += LIMITS.options - 1) {
    drafts.push({ type: "ranking", options: placed.slice(start, start + LIMITS.options) });
  }
  const last = placed[placed.length - 1];
  return [...drafts, ...choices([last, ...rest], last, false)];
}

/** Where marks count the options, "none" is 0 or the number after the last. */
function isNone(mark: string, options: number): boolean {
  return isBlank(mark) || NONE.test(mark) || parseBoolean(mark) === false || +mark === options + 1;
}

/** No real task comes near this, so a larger one means that the column of tasks was not found. */
const MOST_OPTIONS = 200;

/** The reader gives a task's answers, or tells `log` why there are none. */
export function createChoiceReader(
  tasks: readonly Shown[][],
  keys: Keys,
  log: ProblemLog,
): (task: readonly Shown[]) => Draft[] {
  const isChosen = createPicker(tasks, "mark");
  const isWorst = keys.worst ? createPicker(tasks, "worst") : ({ mark }: Shown) => WORST.test(mark);
  const key = keys.chosen ?? keys.rank;
  const column = key && labelOf(key);
  // Where only the chosen row is marked, a task with no mark is all that "none" can look like.
  const isOnlyTicked = tasks.every((task) => task.filter(({ mark }) => !isBlank(mark)).length <= 1);
  const told = new Set<string>();

  return (task) => {
    const [{ user, mark }] = task;
    const tell = (severity: Severity, { row }: Shown, fault: string): Draft[] => {
      const isTold = severity === "note" && told.has(fault);
      told.add(fault);
      const which = `task ${quote(task[0].task)}${user && ` of respondent ${quote(user)}`}`;
      if (!isTold) log.add(severity, { row }, `${which} ${fault}`);
      return [];
    };
    const skip = (cause: string): Draft[] =>
      tell("note", task[0], `${cause}, so it was skipped, as are any later like it`);
    if (task.length > MOST_OPTIONS)
      return tell("error", task[0], `has ${task.length} options; set "task"`);
    const repeat = task.find(({ option }, index) => option && option === task[index - 1]?.option);
    if (repeat)
      return tell("error", repeat, `has option ${quote(repeat.option)} twice; delete one`);
    const options = task.filter(({ kind }) => kind === "option");
    if (options.length < 2) return skip("has under two options");
    if (task.every((each) => isBlank(each.mark) && isBlank(each.worst)) && !isOnlyTicked)
      return skip("has no answer");
    if (!keys.chosen) {
      if (options.every((each) => isBlank(each.mark))) return skip("has no answer");
      return ranked(options) ?? tell("error", task[0], "needs a different number as each rank");
    }

    const unclear = task.find(
      (shown) => isChosen(shown) === undefined || (keys.worst && isWorst(shown) === undefined),
    );
    if (unclear) {
      const detail = "is neither yes nor no; write 1 for the chosen option and 0 for the rest";
      log.add("error", { row: unclear.row, column, value: unclear.mark }, detail);
      return [];
    }
    const [chosen, another] = task.filter(isChosen);
    if (another)
      return tell("error", another, `already has its choice in row ${chosen.row}; mark one`);
    if (chosen?.kind === "unavailable") return skip("chooses an option that is not available");
    const worst = options.filter(isWorst);
    // Where all but the chosen have -1, that only means "not chosen".
    if (worst.length === 1 && worst[0] !== chosen && chosen?.kind !== "none")
      return bestAndWorst(options, chosen, worst[0]);
    if (!chosen && TIE.test(mark))
      return [{ type: "tie", options: options.slice(0, LIMITS.options) }];
    if (!chosen && !isNone(mark, task.length)) {
      return tell(
        "error",
        task[0],
        `chooses ${quote(mark)}, which is none of its options; correct it`,
      );
    }
    if (!chosen)
      tell(
        "note",
        task[0],
        'has no chosen option, so it counts as "none of these", as do any later like it',
      );
    return choices(
      options,
      chosen?.kind === "option" ? chosen : undefined,
      task.some(({ kind }) => kind === "none"),
    );
  };
}

// A row for each rating or like.
import { Problem } from "../../problem.ts";
import { isBlank } from "../cells/gaps.ts";
import { likelyValue, parseNumber } from "../cells/numbers.ts";
import { parseBoolean } from "../cells/words.ts";
import type { ProblemLog } from "../problems.ts";
import { type Column, labelOf } from "../table/names.ts";
import type { Draft } from "./answers.ts";
import type { Shown } from "./tasks.ts";

/** A scale is taken to end at one of these, so that a part of a file gets the scale of the whole. */
const USUAL_TOPS = [5, 7, 10, 100];

function parseRating(mark: string): number {
  return likelyValue(parseNumber(mark));
}

function parseLike(mark: string): boolean | undefined {
  if (/^(?:-1|dislike|down)$/i.test(mark)) return false;
  return /^(?:like|up)$/i.test(mark) || parseBoolean(mark);
}

function guessScale(values: readonly number[]): [number, number] {
  const low = values.reduce((least, value) => Math.min(least, value), 1);
  const high = values.reduce((most, value) => Math.max(most, value), 1);
  return [low, (low >= 0 && high > 1 && USUAL_TOPS.find((top) => top >= high)) || high];
}

export function createRatingReader(
  tasks: readonly Shown[][],
  key: Column,
  stated: string | undefined,
  log: ProblemLog,
): (task: readonly Shown[]) => Draft[] {
  const column = labelOf(key);
  const marks = [...new Set(tasks.map(([{ mark }]) => mark))].filter((mark) => !isBlank(mark));
  const isMixed = marks.includes("-1") && marks.includes("0");
  const areLikes = !stated && !isMixed && marks.every((mark) => parseLike(mark) !== undefined);
  const scale =
    (stated?.split(",").map(Number) as [number, number]) ??
    guessScale(marks.map(parseRating).filter(Number.isFinite));
  if (stated && scale[0] >= scale[1])
    throw new Problem("invalid", "must give the lowest first", ["scale"]);
  if (!stated) {
    const detail = areLikes ? "as likes and dislikes" : `as ratings from ${scale.join(" to ")}`;
    log.add("note", { column }, `was read ${detail}; if that is wrong, set "scale"`);
  }
  return (options) => {
    const [{ row, mark }] = options;
    const value = parseRating(mark);
    if (areLikes && !isBlank(mark))
      return [{ type: parseLike(mark) ? "like" : "dislike", options }];
    if (value >= scale[0] && value <= scale[1]) return [{ type: "rating", options, value, scale }];
    const place = { row, column, value: mark };
    if (Number.isNaN(value)) log.add("gap", place, "is no rating, so the row was skipped");
    else log.add("error", place, `is outside ${scale.join(" to ")}; correct it, or "scale"`);
    return [];
  };
}

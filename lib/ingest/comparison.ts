import type { Answer } from "../model/answers.ts";
import type { Catalog } from "../model/catalog.ts";
import { resolveOption } from "../model/options.ts";
import { type Path, Problem, quote } from "../problem.ts";
import type { AnswerInput } from "./input.ts";

type ComparisonInput = Extract<AnswerInput, { options: unknown } | { before: unknown }>;

/** Checks a comparison against the model, and copies in the values of the items that it names. */
export function resolveComparison(catalog: Catalog, input: ComparisonInput, path: Path): Answer {
  if (input.type === "critique") {
    if (typeof input.after === "string" && input.after === input.before) {
      throw new Problem("invalid", "is the same item as before", [...path, "after"]);
    }
    const before = resolveOption(catalog, input.before, [...path, "before"]);
    return { ...input, before, after: resolveOption(catalog, input.after, [...path, "after"]) };
  }
  if (input.type === "choice" && input.chosen === null && input.noneOffered === false) {
    throw new Problem("invalid", "cannot be false when chosen is null", [...path, "noneOffered"]);
  }
  const count = input.options.length;
  if (input.type === "choice" && (input.chosen ?? 0) >= count) {
    const detail = `is ${input.chosen}, but counts from 0; with ${count} options, use 0 to ${count - 1}`;
    throw new Problem("invalid", detail, [...path, "chosen"]);
  }
  const resolved = input.options.map((option, index) => {
    const optionPath = [...path, "options", index];
    if (input.options.indexOf(option) < index) {
      throw new Problem("invalid", `${quote(option)} is listed twice; list it once`, optionPath);
    }
    return resolveOption(catalog, option, optionPath);
  });
  return { ...input, options: resolved };
}

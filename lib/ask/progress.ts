import { z } from "zod";
import { type Answer, shownOptions } from "../answers/index.ts";
import { sum } from "../math/vector.ts";
import type { Model } from "../model/model.ts";

export const progressSchema = z.object({
  confidence: z
    .number()
    .describe("The expected share of the attainable gain that the top item captures."),
  done: z.boolean().describe("Advice to stop asking."),
  doneBecause: z.enum(["confident", "skipping", "asked-enough", "nothing-left"]).optional(),
});

export type Progress = z.infer<typeof progressSchema>;

const DEFAULT_DONE_AT = 0.95;
/** Skips in a row: the first advises stopping, and the second ends the questions. */
const SKIPS = { done: 5, end: 30 };
/** Past what most simulated users need to become confident. Labels count as a few factors. */
const ENOUGH = { answers: 26, perFactor: 2, labelFactors: 8 };

function skipsInARow(history: readonly Answer[]): number {
  return history.length - 1 - history.findLastIndex(({ type }) => type !== "skip");
}

/** `items` is the size of the catalog, which is all there is to learn where items have no attributes. */
export function progressOf(
  model: Model,
  history: readonly Answer[],
  confidence: number,
  items: number,
): Progress {
  const stop = (doneBecause: Progress["doneBecause"]): Progress => ({
    confidence,
    done: true,
    doneBecause,
  });
  if (confidence >= (model.definition.doneAt ?? DEFAULT_DONE_AT)) return stop("confident");
  if (skipsInARow(history) >= SKIPS.done) return stop("skipping");
  const asked = history.filter((each) => each.type !== "critique" && shownOptions(each).length > 0);
  const labels = sum(model.groups.map(({ field }) => (field ? ENOUGH.labelFactors : 0)));
  const factors = model.fields.size === 0 ? items : model.slots.none + labels;
  if (asked.length >= ENOUGH.answers + ENOUGH.perFactor * factors) return stop("asked-enough");
  return { confidence, done: false };
}

export function questionsHaveEnded(history: readonly Answer[]): boolean {
  return skipsInARow(history) >= SKIPS.end;
}

import { dot, largestMagnitude } from "../math/vector.ts";
import type { Model } from "../model/model.ts";
import type { Taste } from "../model/weights.ts";
import type { Constraint } from "./constraints.ts";
import { labelGaps } from "./solve.ts";

export interface Review {
  /** The least score by which a preferred option leads (ARNAULD eq. 5). Null with no preference. */
  readonly margin: number | null;
  /** The ids of the answers that the weights go against, oldest first. */
  readonly contradicted: string[];
}

/** A lead this small, against the size of the difference, is the solver's rounding. */
const ROUNDING = 1e-8;
/** A tie is contradicted once the gap is half the margin that a preference asks for. */
const WIDEST_TIE = 0.5;

/** How well the weights explain the answers. */
export function reviewAnswers(
  model: Model,
  { weights, labels }: Taste,
  constraints: readonly Constraint[],
): Review {
  let margin = Infinity;
  const contradicted = new Set<string>();
  const gapOf = labelGaps(labels);
  for (const { kind, difference, terms, answer, attention = 1, vagueness } of constraints) {
    // What is only a hint is neither kept nor gone against.
    if (kind === "scale" || attention < 1 || vagueness) continue;
    const lead = dot(weights, difference) + gapOf(terms);
    const relativeLead = lead / (largestMagnitude(difference) || 1);
    if (kind === "tie") {
      if (Math.abs(relativeLead) > WIDEST_TIE) contradicted.add(answer);
      continue;
    }
    if (relativeLead <= ROUNDING) contradicted.add(answer);
    margin = Math.min(margin, Math.abs(relativeLead) <= ROUNDING ? 0 : lead * model.prior.unit);
  }
  return { margin: margin === Infinity ? null : margin, contradicted: [...contradicted] };
}

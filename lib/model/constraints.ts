import { type Answer, shownFactors } from "./answers.ts";
import type { Model } from "./model.ts";
import { type Factors, noneFactors, subtract } from "./values.ts";

/** What an answer says of the weights: `weights · difference` is above zero, or near it. */
export interface Constraint {
  /** A "pick" is a preference that shares its winner with the other constraints of its answer. */
  readonly kind: "prefer" | "pick" | "tie";
  readonly difference: Factors;
  /** The id of the answer that it came from. */
  readonly answer: string;
}

type Pair = [better: Factors, worse: Factors];

/** The rest of an order follows from its neighbours. */
function neighbours(options: readonly Factors[]): Pair[] {
  return options.slice(1).map((option, index) => [options[index], option]);
}

function comparedPairs(model: Model, answer: Answer, knowsNone: boolean): Pair[] {
  const options = [...shownFactors(model, answer)];
  switch (answer.type) {
    case "choice": {
      if (answer.chosen === null || (answer.noneOffered ?? knowsNone))
        options.push(noneFactors(model, answer.context));
      const chosen = options[answer.chosen ?? options.length - 1];
      return options.filter((option) => option !== chosen).map((option) => [chosen, option]);
    }
    case "ranking":
    case "tie":
      return neighbours(options);
    // ARNAULD's narrow reading: the new option beats the one it replaced, not every other one.
    case "critique":
      return [[options[1], options[0]]];
    case "skip":
    case "slider":
    case "slider-reset":
      return [];
  }
}

/**
 * ARNAULD eq. 3. Options that the model cannot tell apart say nothing about its weights.
 * A user who `knowsNone` has picked "none of these" before, so it is taken to have been on offer.
 */
export function answerConstraints(model: Model, answer: Answer, knowsNone = false): Constraint[] {
  const differences = comparedPairs(model, answer, knowsNone)
    .map(([better, worse]) => subtract(better, worse))
    .filter((difference) => difference.some((entry) => entry !== 0));
  const preference = answer.type === "choice" && differences.length > 1 ? "pick" : "prefer";
  const kind = answer.type === "tie" ? "tie" : preference;
  return differences.map((difference) => ({ kind, difference, answer: answer.id }));
}

import { type Answer, shownOptions } from "./answers.ts";
import type { Model } from "./model.ts";
import { type Factors, seenFactors, subtract } from "./values.ts";

/** What an answer says of the weights: `weights · difference` is above zero, or near it. */
export interface Constraint {
  readonly kind: "prefer" | "tie";
  readonly difference: Factors;
  /** The id of the answer that it came from. */
  readonly answer: string;
}

type Pair = [better: Factors, worse: Factors];

/** The rest of an order follows from its neighbours. */
function neighbours(options: readonly Factors[]): Pair[] {
  return options.slice(1).map((option, index) => [options[index], option]);
}

function comparedPairs(answer: Answer, options: readonly Factors[]): Pair[] {
  switch (answer.type) {
    case "choice": {
      const chosen = options[answer.chosen];
      return options.filter((option) => option !== chosen).map((option) => [chosen, option]);
    }
    case "ranking":
    case "tie":
      return neighbours(options);
    // ARNAULD's narrow reading: the new option beats the one it replaced, not every other one.
    case "critique":
      return [[options[1], options[0]]];
    case "skip":
      return [];
  }
}

/** ARNAULD eq. 3. Options that the model cannot tell apart say nothing about its weights. */
export function answerConstraints(model: Model, answer: Answer): Constraint[] {
  const kind = answer.type === "tie" ? "tie" : "prefer";
  const options = shownOptions(answer).map(({ values }) => seenFactors(model, values));
  return comparedPairs(answer, options)
    .map(
      ([better, worse]): Constraint => ({
        kind,
        difference: subtract(better, worse),
        answer: answer.id,
      }),
    )
    .filter(({ difference }) => difference.some((entry) => entry !== 0));
}

import { type Answer, shownOptions } from "../model/answers.ts";
import type { Model } from "../model/model.ts";
import type { SeenOption } from "../model/options.ts";
import { type Factors, seenFactors, subtract } from "../model/values.ts";

function idKey(left: string, right: string): string {
  return left < right ? `${left}\0${right}` : `${right}\0${left}`;
}

/** A projection on irrational weights: the same for (A, B) and (B, A), and for no other pair. */
function differenceKey(difference: Factors): number {
  let total = 0;
  for (let k = 0; k < difference.length; k++) total += difference[k] * Math.sin(k + 1);
  return Math.abs(total);
}

/** The pairs that a user has been through: the same two items, or two that differ in the same way. */
export class AskedPairs {
  readonly #keys = new Set<string | number>();

  constructor(model: Model, history: readonly Answer[]) {
    const difference = new Float64Array(model.factorCount);
    for (const answer of history) {
      const options = shownOptions(answer);
      const factors = options.map(({ values }) => seenFactors(model, values));
      for (let second = 1; second < options.length; second++) {
        for (let first = 0; first < second; first++) {
          // A choice says nothing of two options that it passed over.
          if (answer.type === "choice" && answer.chosen !== first && answer.chosen !== second)
            continue;
          const [left, right]: SeenOption["id"][] = [options[first].id, options[second].id];
          if (left !== undefined && right !== undefined) this.#keys.add(idKey(left, right));
          this.#keys.add(differenceKey(subtract(factors[first], factors[second], difference)));
        }
      }
    }
  }

  has(left: string | undefined, right: string | undefined, difference: Factors): boolean {
    if (this.#keys.has(differenceKey(difference))) return true;
    return left !== undefined && right !== undefined && this.#keys.has(idKey(left, right));
  }
}

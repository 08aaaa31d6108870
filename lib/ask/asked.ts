import { dot, type Vector } from "../math/vector.ts";
import { type Answer, shownFactors, shownOptions } from "../model/answers.ts";
import { type Context, chancesOf } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import { type Factors, subtract } from "../model/values.ts";

type Id = string | undefined;

/**
 * The pairs that a user has been through: the same two items in the same context, or two options
 * that differ in the same way. A pair whose only answer the weights contradict may come once more.
 */
export class AskedPairs {
  readonly #model: Model;
  /** A projection on these irrational weights tells differences apart, up to their sign. */
  readonly #probe: Vector;
  readonly #seen = new Set<string | number>();
  readonly #closed = new Set<string | number>();

  constructor(model: Model, history: readonly Answer[], weights: Vector) {
    this.#model = model;
    this.#probe = weights.map((_, k) => Math.sin(k + 1));
    const difference = new Float64Array(model.factorCount);
    for (const answer of history) {
      const options = shownOptions(answer);
      const factors = shownFactors(model, answer);
      const chosen = answer.type === "choice" ? answer.chosen : null;
      for (let second = 1; second < options.length; second++) {
        for (let first = 0; first < second; first++) {
          // A choice says nothing of two options that it passed over.
          if (chosen !== null && chosen !== first && chosen !== second) continue;
          const lead = dot(weights, subtract(factors[first], factors[second], difference));
          const isContradicted = chosen !== null && (chosen === first ? lead < 0 : lead > 0);
          this.add(
            [options[first].id, options[second].id],
            difference,
            answer.context,
            isContradicted,
          );
        }
      }
    }
  }

  #keys(
    [left, right]: readonly Id[],
    difference: Factors,
    context: Context | undefined,
  ): (string | number)[] {
    const byDifference = Math.abs(dot(this.#probe, difference));
    if (left === undefined || right === undefined) return [byDifference];
    const situation = this.#model.contexts.map((definition) => chancesOf(definition, context));
    return [
      byDifference,
      left < right ? `${left}\0${right}\0${situation}` : `${right}\0${left}\0${situation}`,
    ];
  }

  add(
    ids: readonly Id[],
    difference: Factors,
    context: Context | undefined,
    mayReturn = false,
  ): void {
    for (const key of this.#keys(ids, difference, context)) {
      if (!mayReturn || this.#seen.has(key)) this.#closed.add(key);
      this.#seen.add(key);
    }
  }

  has(ids: readonly Id[], difference: Factors, context: Context | undefined): boolean {
    return this.#keys(ids, difference, context).some((key) => this.#closed.has(key));
  }
}

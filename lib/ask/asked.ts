import { type Answer, shownOptions } from "../answers/index.ts";
import { shownFeatures } from "../learn/constraints.ts";
import { hashOf } from "../math/random.ts";
import { dot, type Vector } from "../math/vector.ts";
import { type Context, chancesOf } from "../model/context.ts";
import { type Factors, rowLabels, subtract } from "../model/features.ts";
import type { Model } from "../model/model.ts";
import type { Shortlist } from "../rank/shortlist.ts";

/** Two options, as far as it takes to know them again. */
export interface Pair {
  /** Empty where the options are no items. */
  readonly ids: readonly (string | undefined)[];
  readonly difference: Factors;
  /** The difference of their marks, which is zero where they have the same labels. */
  readonly marks: number;
  readonly context: Context | undefined;
}

/** A number that stands for an option's labels. An item's id tells it from others only where it has nothing else. */
function markOf(model: Model, labelsOf: (group: number) => readonly string[]): number {
  let mark = 0;
  model.groups.forEach(({ name, field }, group) => {
    if (field || model.fields.size === 0)
      for (const label of labelsOf(group)) mark += hashOf(`${label}\0${name}`) / 2 ** 31;
  });
  return mark;
}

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

  constructor(model: Model, history: readonly Answer[], { weights }: { weights: Vector }) {
    this.#model = model;
    this.#probe = weights.map((_, k) => Math.sin(k + 1));
    const difference = new Float64Array(model.factorCount);
    for (const answer of history) {
      // A click's list is long, and was no question.
      if (answer.type === "click") continue;
      const [options, features] = [shownOptions(answer), shownFeatures(model, answer)];
      const marks = features.map(({ labels }) =>
        markOf(model, (group) => labels[group]?.map(([label]) => label) ?? []),
      );
      const chosen = answer.type === "choice" ? answer.chosen : null;
      for (let second = 1; second < options.length; second++) {
        for (let first = 0; first < second; first++) {
          // A choice says nothing of two options that it passed over.
          if (chosen !== null && chosen !== first && chosen !== second) continue;
          subtract(features[first].factors, features[second].factors, difference);
          const lead = dot(weights, difference);
          const ids = [options[first].id, options[second].id];
          this.add(
            { ids, difference, marks: marks[first] - marks[second], context: answer.context },
            chosen !== null && (chosen === first ? lead < 0 : lead > 0),
          );
        }
      }
    }
  }

  #keys({ ids: [left, right], difference, marks, context }: Pair): (string | number)[] {
    const byDifference = Math.abs(dot(this.#probe, difference) + marks);
    if (left === undefined || right === undefined) return [byDifference];
    const situation = this.#model.contexts.map((definition) => chancesOf(definition, context));
    return [
      byDifference,
      left < right ? `${left}\0${right}\0${situation}` : `${right}\0${left}\0${situation}`,
    ];
  }

  add(pair: Pair, mayReturn = false): void {
    for (const key of this.#keys(pair)) {
      if (!mayReturn || this.#seen.has(key)) this.#closed.add(key);
      this.#seen.add(key);
    }
  }

  has(pair: Pair): boolean {
    return this.#keys(pair).some((key) => this.#closed.has(key));
  }
}

export function pairOf(
  model: Model,
  list: Shortlist,
  first: number,
  second: number,
  context?: Context,
): Pair {
  const { catalog, rows, place, options } = list;
  // "None of these" has no row.
  const mark = (option: number): number =>
    option < rows.length
      ? markOf(model, (group) => rowLabels(model.groups[group], catalog, rows[option]))
      : 0;
  return {
    // Only items are known by their ids. The same widget's id comes up in many nodes.
    ids: place ? [] : [first, second].map((option) => catalog.ids[rows[option]]),
    difference: subtract(options[first], options[second]),
    marks: mark(first) - mark(second),
    context,
  };
}

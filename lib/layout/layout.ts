import type { Values } from "../attributes/kind.ts";
import type { Vector } from "../math/vector.ts";
import type { Context } from "../model/context.ts";
import { valueFeatures } from "../model/features.ts";
import type { Model } from "../model/model.ts";
import { checkValues, knownValues } from "../model/values.ts";
import { Problem, quote } from "../problem.ts";
import { countSteps } from "../work.ts";
import type { LayoutDefinition, LayoutOption, Size } from "./definition.ts";
import { weighNodes } from "./trace.ts";
import { createTree, pathOf, type Tree } from "./tree.ts";

/** Compressed rows: an option's non-zero factors run from its start up to the next option's. */
interface SparseFactors {
  readonly starts: Int32Array;
  readonly indexes: Uint16Array;
  readonly amounts: Vector;
}

/** A definition, checked and read through a model. Any user's weights can render it. */
export interface Layout extends Tree {
  readonly screen: Size;
  readonly factors: SparseFactors;
  /** Per node: how many times its option's score counts. */
  readonly traceWeights: Vector;
}

/** Refuses a definition that is not sound, or whose values the model cannot read in full, and gives those. */
export function checkLayout(model: Model, { root, trace }: LayoutDefinition): Values[] {
  const sparse = model.groups.find(({ field }) => field);
  if (sparse) {
    const detail = `A layout cannot be scored by ${quote(sparse.name)}. Use numbers, booleans and categories that list their "values".`;
    throw new Problem("invalid", detail);
  }
  const tree = createTree(root);
  weighNodes(tree, trace);
  tree.nodes.forEach(({ options }, node) => {
    const path = pathOf(tree, node);
    options.forEach(({ values }, position) => {
      checkValues(model, values, [...path, "options", position, "values"]);
    });
  });
  return tree.options.map(({ values }) => values);
}

function compress(
  model: Model,
  options: readonly LayoutOption[],
  context?: Context,
): SparseFactors {
  const starts = new Int32Array(options.length + 1);
  const indexes = new Uint16Array(options.length * model.factorCount);
  const amounts = new Float64Array(indexes.length);
  let count = 0;
  options.forEach(({ values }, option) => {
    const { factors } = valueFeatures(model, { values: knownValues(model, values) }, context);
    for (let k = 0; k < factors.length; k++) {
      if (factors[k] === 0 || Number.isNaN(factors[k])) continue;
      indexes[count] = k;
      amounts[count++] = factors[k];
    }
    starts[option + 1] = count;
  });
  return { starts, indexes: indexes.slice(0, count), amounts: amounts.slice(0, count) };
}

/** A value that the model can no longer read adds nothing, so a stored layout always compiles. */
export function compileLayout(model: Model, { screen, root, trace }: LayoutDefinition): Layout {
  const tree = createTree(root);
  return {
    ...tree,
    screen,
    traceWeights: weighNodes(tree, trace),
    factors: compress(model, tree.options),
  };
}

/** A layout is compiled with its own trace, and with every value of a context equally likely. */
export function situate(
  model: Model,
  layout: Layout,
  { context, trace }: { context?: Context; trace?: readonly string[] },
): Layout {
  return {
    ...layout,
    factors: context ? compress(model, layout.options, context) : layout.factors,
    traceWeights: trace ? weighNodes(layout, trace) : layout.traceWeights,
  };
}

/** What each option adds to a rendering's score, trace weight included. */
export function scoreOptions(layout: Layout, weights: Vector): Vector {
  const { starts, indexes, amounts } = layout.factors;
  const scores = new Float64Array(layout.options.length);
  // With the setting up of the search that they are for.
  countSteps(1000 * scores.length + 4 * amounts.length);
  for (let option = 0; option < scores.length; option++) {
    let score = 0;
    for (let entry = starts[option]; entry < starts[option + 1]; entry++) {
      score += amounts[entry] * weights[indexes[entry]];
    }
    scores[option] = score * layout.traceWeights[layout.owners[option]];
  }
  return scores;
}

export function noLayout(id: string): Problem {
  return new Problem("not-found", `There is no layout ${quote(id)}.`);
}

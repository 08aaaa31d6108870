// From answers to what they say of the weights.
import { type Answer, kindOf, shownOptions } from "../answers/index.ts";
import type { Evidence } from "../answers/kind.ts";
import { LIMITS } from "../limits.ts";
import { averageFeatures, type Factors, type Features, subtract } from "../model/features.ts";
import type { Model, Slots } from "../model/model.ts";
import { optionFeatures } from "../model/options.ts";

export type LabelTerm = readonly [group: number, label: string, amount: number];

/** Evidence about one gap in score: `weights · difference`, plus the labels' scores in their amounts. */
export interface Constraint extends Pick<Evidence, "kind" | "vagueness" | "attention"> {
  readonly difference: Factors;
  readonly terms: readonly LabelTerm[];
  /** The id of the answer that it came from. */
  readonly answer: string;
}

/** What was worked out for an answer. It holds for any model with the same `directed`, whatever its prior. */
interface Encoded {
  readonly layout: Model["directed"];
  readonly options: readonly Features[];
  knowsNone?: boolean;
  constraints?: Constraint[];
}

const encoded = new WeakMap<Answer, Encoded>();

function encode(model: Model, answer: Answer): Encoded {
  const known = encoded.get(answer);
  if (known?.layout === model.directed) return known;
  const options = shownOptions(answer).map((each) => optionFeatures(model, each, answer.context));
  encoded.set(answer, { layout: model.directed, options });
  return encode(model, answer);
}

/** Of `shownOptions`. Learning and asking both want them, so they are worked out once. */
export function shownFeatures(model: Model, answer: Answer): readonly Features[] {
  return encode(model, answer).options;
}

/** A group that is unknown on either side counts as no difference. */
function labelTerms({ better, worse }: Evidence): LabelTerm[] {
  const terms: LabelTerm[] = [];
  better.labels.forEach((gained, group) => {
    const lost = worse.labels[group];
    if (!gained || !lost) return;
    const amounts = new Map(gained);
    for (const [label, amount] of lost) amounts.set(label, (amounts.get(label) ?? 0) - amount);
    for (const [label, amount] of amounts) if (amount !== 0) terms.push([group, label, amount]);
  });
  return terms;
}

const averages = new WeakMap<Model["directed"], Partial<Record<keyof Slots, Features>>>();

function averageFor(model: Model, { context }: Answer, slot: keyof Slots): Features {
  if (context) return averageFeatures(model, context, model.slots[slot]);
  const known = averages.get(model.directed) ?? {};
  averages.set(model.directed, known);
  known[slot] ??= averageFeatures(model, undefined, model.slots[slot]);
  return known[slot];
}

/**
 * Options that the model cannot tell apart say nothing about its weights. A user who `knowsNone`
 * has picked "none of these" before, so it is taken to have been on offer.
 */
export function answerConstraints(model: Model, answer: Answer, knowsNone = false): Constraint[] {
  const known = encode(model, answer);
  if (known.constraints && known.knowsNone === knowsNone) return known.constraints;
  const average = (slot: keyof Slots): Features => averageFor(model, answer, slot);
  const said = kindOf(answer)
    .evidence(answer, { options: known.options, average, knowsNone })
    .map((evidence): Constraint => {
      const { kind, better, worse, spreads = 0, vagueness, attention } = evidence;
      const difference = subtract(better.factors, worse.factors);
      difference[model.slots.spread] = spreads;
      const terms = labelTerms(evidence);
      return { kind, difference, terms, vagueness, attention, answer: answer.id };
    })
    .filter(({ difference, terms }) => terms.length > 0 || difference.some((each) => each !== 0));
  const isLone = said.filter(({ kind }) => kind === "pick").length === 1;
  known.knowsNone = knowsNone;
  known.constraints = said.map((each) =>
    isLone && each.kind === "pick" ? { ...each, kind: "prefer" } : each,
  );
  return known.constraints;
}

/** The constraints of the newest answers that fit the limit. A history runs from oldest to newest. */
export function historyConstraints(
  model: Model,
  history: readonly Answer[],
  limit: number = LIMITS.constraints,
): Constraint[] {
  const knowsNone = history.some((answer) => "chosen" in answer && answer.chosen === null);
  const newestFirst: Constraint[][] = [];
  for (let at = history.length - 1, count = 0; at >= 0; at--) {
    const next = answerConstraints(model, history[at], knowsNone);
    count += next.length;
    if (count > limit) break;
    newestFirst.push(next);
  }
  return newestFirst.reverse().flat();
}

import { type Answer, shownOptions } from "../answers/index.ts";
import type { Source } from "../candidates/source.ts";
import type { FollowUp } from "../layout/cascade.ts";
import type { Constraint } from "../learn/constraints.ts";
import type { Fit } from "../learn/solve.ts";
import { addOuter, multiply } from "../math/matrix.ts";
import type { Random } from "../math/random.ts";
import { dot } from "../math/vector.ts";
import type { CatalogOption } from "../model/catalog.ts";
import { type Context, contextInTurn } from "../model/context.ts";
import { averageFeatures, type Factors } from "../model/features.ts";
import type { Model } from "../model/model.ts";
import { withOption } from "../rank/projection.ts";
import { fitsWhole, type Shortlist, shortlistsOf, withScores } from "../rank/shortlist.ts";
import { AskedPairs, pairOf } from "./asked.ts";
import { information } from "./information.ts";
import { outcomeBased } from "./outcome-based.ts";
import { isOpen, type Permit, pickOptions, QUICK_SEARCH } from "./pick.ts";
import { inServedOrder } from "./sides.ts";
import { pairByPair, type Strategy } from "./strategy.ts";
import { weightBased } from "./weight-based.ts";

export const STRATEGY_NAMES = ["information", "weight-based", "outcome-based", "random"] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];

const STRATEGIES: Record<StrategyName, Strategy> = {
  information,
  "weight-based": weightBased,
  "outcome-based": outcomeBased,
  random: (lists, _, random) => lists.map(() => pairByPair(random)),
};

export interface Question {
  readonly options: CatalogOption[];
  /** The attributes that the options differ in. */
  readonly differences: string[];
  readonly context?: Context;
  readonly layout?: string;
  readonly node?: string;
  readonly followUp?: FollowUp;
}

export interface Asking {
  /** The user's id. */
  readonly id: string;
  readonly fit: Fit;
  readonly history: readonly Answer[];
  readonly answerCount: number;
  readonly constraints: readonly Pick<Constraint, "difference">[];
  readonly strategy?: StrategyName;
  /** Options in a question. */
  readonly size?: number;
  /** Questions to give. */
  readonly count?: number;
  /** Without it, a model's contexts take turns. */
  readonly context?: Context;
}

/** A large catalog, ranges, or a model with contexts, counts as exhausted after this many fruitless tries. */
const MOST_TRIES = 8;

/** The share of a gap's variance that an answer to an evenly matched pair removes. */
const ANSWER_WORTH = 0.45;

/** What will be known once a pair has been answered, whichever way. */
function anticipate(fit: Fit, difference: Factors): Fit {
  const { belief } = fit;
  const column = multiply(belief.covariance, difference);
  const covariance = belief.covariance.slice();
  addOuter(covariance, column, -ANSWER_WORTH / (dot(column, difference) + 2 * belief.noise ** 2));
  return { ...fit, belief: { ...belief, covariance } };
}

function keyOf(
  { id, values }: { id?: string | undefined; values: object },
  context?: Context,
): string {
  return JSON.stringify([id ?? values, context]);
}

/** The questions most worth asking. Each allows for those before it, so that a batch is varied. */
export function nextQuestions(
  model: Model,
  source: Pick<Source, "sets">,
  request: Asking,
  random: Random,
): Question[] {
  const { id, strategy = "information", size = 2, count = 1, history } = request;
  let { fit, constraints } = request;
  const asked = new AskedPairs(model, history, fit);
  const alone = size === 1 ? history.filter((each) => shownOptions(each).length === 1) : [];
  const cards = new Set(alone.map((each) => keyOf(shownOptions(each)[0], each.context)));
  const questions: Question[] = [];
  for (
    let turn = request.answerCount, tries = MOST_TRIES;
    questions.length < count && tries > 0;
    turn++
  ) {
    const context = request.context ?? contextInTurn(model.contexts, turn);
    const attempt = MOST_TRIES - tries;
    const sets = source.sets(fit, context, attempt);
    // Users who have taught us nothing that sets them apart would all be offered the same sample.
    const isTelling = fit.constraintCount > 0 && model.fields.size > 0 && attempt === 0;
    const salt = isTelling ? "" : String(random());
    const plain = shortlistsOf(model, sets, fit, context, { salt, fewest: Math.min(size, 2) });
    if (plain.lists.length === 0) break;
    const { estimate } = plain;
    const none = size === 1 && averageFeatures(model, context, model.slots.none).factors;
    const { lists, scores } = none
      ? withScores(
          estimate,
          plain.lists.map((list) => withOption(list, none, estimate.weights.length)),
        )
      : plain;
    const permit: Permit = (index, first, second) => {
      const list = lists[index];
      if (none) return !cards.has(keyOf(list.catalog.optionAt(list.rows[first]), context));
      const pair = pairOf(model, list, first, second, context);
      return isOpen(pair, model.directed) && !asked.has(pair);
    };
    const knowledge = { ...estimate, scores, constraints, factors: model.slots.none };
    const merits = STRATEGIES[strategy](lists, knowledge, random);
    // The paper's generators weigh every pair.
    const turns = strategy === "information" ? QUICK_SEARCH : Infinity;
    const picked = pickOptions(lists, merits, permit, size, turns);
    if (!picked) {
      const isWhole = fitsWhole(sets) && sets[0].sampleFrom === undefined;
      const isFixed = isWhole && (request.context || model.contexts.length === 0);
      tries -= isFixed ? MOST_TRIES : 1;
      continue;
    }
    const list = lists[picked.list];
    const question = describeQuestion(id, list, picked.options.slice(0, size), context);
    if (questions.push(question) === count) break;
    if (none) cards.add(keyOf(question.options[0], context));
    picked.options.forEach((second, index) => {
      for (const first of picked.options.slice(0, index)) {
        const pair = pairOf(model, list, first, second, context);
        asked.add(pair);
        if (first !== picked.options[0]) continue;
        const difference = pair.difference.subarray(0, model.factorCount);
        fit = anticipate(fit, difference);
        constraints = [...constraints, { difference }];
      }
    });
  }
  return questions;
}

function describeQuestion(
  user: string,
  { catalog, rows, place }: Shortlist,
  picked: readonly number[],
  context: Context | undefined,
): Question {
  const options = inServedOrder(
    user,
    picked.map((option) => catalog.optionAt(rows[option])),
  );
  const differences = catalog.attributes
    .map(({ name }) => name)
    .filter((name) => {
      const known = options.filter(({ values }) => Object.hasOwn(values, name));
      const keys = known.map(({ values: { [name]: value } }) =>
        Array.isArray(value) ? JSON.stringify(value.toSorted()) : value,
      );
      return keys.some((key) => key !== keys[0]);
    });
  return { options, differences, context, ...place };
}

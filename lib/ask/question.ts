import type { FollowUp } from "../layout/cascade.ts";
import { addOuter, multiply } from "../math/matrix.ts";
import { type Random, shuffle } from "../math/random.ts";
import { dot } from "../math/vector.ts";
import type { Answer } from "../model/answers.ts";
import { type Context, contextInTurn } from "../model/context.ts";
import type { InlineOption } from "../model/items.ts";
import { type Factors, subtract } from "../model/values.ts";
import { type Constituent, type Contest, fitsWhole, toContests } from "../rank/contests.ts";
import { AskedPairs } from "./asked.ts";
import { information } from "./information.ts";
import { outcomeBased } from "./outcome-based.ts";
import { isOpen, type Permit, pickOptions } from "./pick.ts";
import type { Knowledge, Strategy } from "./strategy.ts";
import { weightBased } from "./weight-based.ts";

export const STRATEGY_NAMES = ["information", "weight-based", "outcome-based", "random"] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];

const STRATEGIES: Record<StrategyName, Strategy> = {
  information,
  "weight-based": weightBased,
  "outcome-based": outcomeBased,
  random: (contests, _, random) => contests.map(() => random),
};

export interface Question {
  readonly options: InlineOption[];
  /** The attributes that the options differ in. */
  readonly differences: string[];
  readonly context?: Context;
  readonly layout?: string;
  readonly node?: string;
  readonly followUp?: FollowUp;
}

export interface QuestionRequest extends Knowledge {
  readonly history: readonly Answer[];
  readonly strategy?: StrategyName;
  /** Options in a question. */
  readonly size?: number;
  /** Questions to give. */
  readonly count?: number;
  /** Without it, a model's contexts take turns. */
  readonly context?: Context;
}

/** A large catalog, or one with contexts, counts as exhausted after this many fruitless tries. */
const MOST_TRIES = 8;

/** The share of a gap's variance that an answer to an evenly matched pair removes. */
const ANSWER_WORTH = 0.45;

/** What will be known once a pair has been answered, whichever way. */
function anticipate(knowledge: Knowledge, difference: Factors): Knowledge {
  const { belief, constraints } = knowledge;
  const column = multiply(belief.covariance, difference);
  const covariance = belief.covariance.slice();
  addOuter(covariance, column, -ANSWER_WORTH / (dot(column, difference) + 2 * belief.noise ** 2));
  return {
    ...knowledge,
    belief: { ...belief, covariance },
    constraints: [...constraints, { difference }],
  };
}

/** Only items are known by their ids. The same widget's id comes up in many nodes. */
function idsOf({ catalog, rows, place }: Contest, pair: readonly number[]): (string | undefined)[] {
  return place ? [] : pair.map((option) => catalog.ids[rows[option]]);
}

/** The questions most worth asking. Each allows for those before it, so that a batch is varied. */
export function nextQuestions(
  constituents: readonly Constituent[],
  request: QuestionRequest,
  random: Random,
): Question[] {
  const { strategy = "information", size = 2, count = 1, history, weights } = request;
  if (constituents.every(({ catalog }) => catalog.size < 2)) return [];
  const { model } = constituents[0].catalog;
  const asked = new AskedPairs(model, history, weights);
  const isFixed = fitsWhole(constituents) && (request.context || model.contexts.length === 0);
  const questions: Question[] = [];
  let knowledge: Knowledge = request;
  let tries = isFixed ? 1 : MOST_TRIES;
  for (let turn = history.length; questions.length < count && tries > 0; turn++) {
    const context = request.context ?? contextInTurn(model.contexts, turn);
    const contests = toContests(constituents, weights, context, random);
    const permit: Permit = (index, first, second, difference) =>
      isOpen(difference, model.directed) &&
      !asked.has(idsOf(contests[index], [first, second]), difference, context);
    const picked = pickOptions(
      contests,
      STRATEGIES[strategy](contests, knowledge, random),
      permit,
      size,
    );
    if (!picked) {
      tries--;
      continue;
    }
    const contest = contests[picked.contest];
    // People favour the first option, so the catalog's order must not decide which that is.
    questions.push(describeQuestion(contest, shuffle(picked.options, random), context));
    if (questions.length === count) break;
    picked.options.forEach((second, index) => {
      for (const first of picked.options.slice(0, index)) {
        const difference = subtract(contest.options[first], contest.options[second]);
        asked.add(idsOf(contest, [first, second]), difference, context);
        if (first === picked.options[0]) knowledge = anticipate(knowledge, difference);
      }
    });
  }
  return questions;
}

function describeQuestion(
  { catalog, rows, place }: Contest,
  picked: readonly number[],
  context: Context | undefined,
): Question {
  const [first, ...others] = picked.map((option) => catalog.cellsAt(rows[option]));
  const differences = [...catalog.model.byName.keys()].filter((_, column) =>
    others.some((cells) => Math.abs(cells[column] - first[column]) > 0),
  );
  return {
    options: picked.map((option) => catalog.optionAt(rows[option])),
    differences,
    context,
    ...place,
  };
}

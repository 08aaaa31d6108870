import { addOuter, multiply } from "../math/matrix.ts";
import { type Random, shuffle } from "../math/random.ts";
import { dot } from "../math/vector.ts";
import type { Answer } from "../model/answers.ts";
import type { Catalog } from "../model/catalog.ts";
import { type Context, contextInTurn } from "../model/context.ts";
import type { InlineOption } from "../model/items.ts";
import { type Factors, subtract } from "../model/values.ts";
import { Scorer } from "../rank/scores.ts";
import { SHORTLIST, shortlistRows } from "../rank/shortlist.ts";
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

/** The questions most worth asking. Each allows for those before it, so that a batch is varied. */
export function nextQuestions(
  catalog: Catalog,
  request: QuestionRequest,
  random: Random,
): Question[] {
  const { model, ids } = catalog;
  const { strategy = "information", size = 2, count = 1, history, weights } = request;
  if (catalog.size < 2) return [];
  const asked = new AskedPairs(model, history, weights);
  const isFixed = catalog.size <= SHORTLIST && (request.context || model.contexts.length === 0);
  const questions: Question[] = [];
  let knowledge: Knowledge = request;
  for (
    let turn = history.length, tries = isFixed ? 1 : MOST_TRIES;
    questions.length < count && tries > 0;
    turn++
  ) {
    const context = request.context ?? contextInTurn(model.contexts, turn);
    const rows = shortlistRows(new Scorer(catalog, weights, context).scores(), random);
    const options = catalog.factorsAt(rows, context);
    const idsOf = (first: number, second: number) => [ids[rows[first]], ids[rows[second]]];
    const permit: Permit = (_, first, second, difference) =>
      isOpen(difference, model.directed) && !asked.has(idsOf(first, second), difference, context);
    const merits = STRATEGIES[strategy]([{ options }], knowledge, random);
    const picked = pickOptions([{ options }], merits, permit, size)?.options;
    if (!picked) {
      tries--;
      continue;
    }
    picked.forEach((second, index) => {
      for (const first of picked.slice(0, index)) {
        const difference = subtract(options[first], options[second]);
        asked.add(idsOf(first, second), difference, context);
        if (first === picked[0] && questions.length + 1 < count)
          knowledge = anticipate(knowledge, difference);
      }
    });
    // People favour the first option, so the catalog's order must not decide which that is.
    questions.push({
      ...describeQuestion(
        catalog,
        shuffle(picked, random).map((option) => rows[option]),
      ),
      context,
    });
  }
  return questions;
}

function describeQuestion(catalog: Catalog, rows: readonly number[]): Question {
  const [first, ...others] = rows.map((row) => catalog.cellsAt(row));
  const differences = [...catalog.model.byName.keys()].filter((_, column) =>
    others.some((cells) => Math.abs(cells[column] - first[column]) > 0),
  );
  return { options: rows.map((row) => catalog.optionAt(row)), differences };
}

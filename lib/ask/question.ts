import type { Random } from "../math/random.ts";
import type { Answer } from "../model/answers.ts";
import type { Catalog } from "../model/catalog.ts";
import type { InlineOption } from "../model/items.ts";
import { type Factors, subtract, toFactors } from "../model/values.ts";
import { Scorer } from "../rank/scores.ts";
import { AskedPairs } from "./asked.ts";
import { SHORTLIST, shortlistRows } from "./shortlist.ts";
import type { Knowledge, Merit, Strategy } from "./strategy.ts";
import { weightBased } from "./weight-based.ts";

export const STRATEGY_NAMES = ["weight-based", "random"] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];

const STRATEGIES: Record<StrategyName, Strategy> = {
  "weight-based": weightBased,
  random: (_, random) => random,
};

export interface Question {
  readonly options: InlineOption[];
  /** The attributes that the options differ in. */
  readonly differences: string[];
}

export interface QuestionRequest extends Knowledge {
  readonly history: readonly Answer[];
  readonly strategy?: StrategyName;
}

/** A large catalog counts as exhausted once this many shortlists have held nothing to ask. */
const MOST_SHORTLISTS = 8;

/** The pair most worth asking about, or null when no pair is left that could teach anything. */
export function nextQuestion(
  catalog: Catalog,
  request: QuestionRequest,
  random: Random,
): Question | null {
  if (catalog.size < 2) return null;
  const merit = STRATEGIES[request.strategy ?? "weight-based"](request, random);
  const asked = new AskedPairs(catalog.model, request.history);
  const scores = new Scorer(catalog, request.weights).scores();
  for (let left = catalog.size > SHORTLIST ? MOST_SHORTLISTS : 1; left > 0; left--) {
    const pair = bestPair(catalog, shortlistRows(scores, random), merit, asked);
    // People favour the first option, so the catalog's order must not decide which that is.
    if (pair) return describeQuestion(catalog, random() < 0.5 ? pair : pair.reverse());
  }
  return null;
}

/** False where the options are alike, or where the stated directions already settle the answer. */
function isOpen(difference: Factors, directed: readonly boolean[]): boolean {
  let gains = false;
  let loses = false;
  for (let k = 0; k < difference.length; k++) {
    if (difference[k] === 0) continue;
    if (!directed[k]) return true;
    if (difference[k] > 0) gains = true;
    else loses = true;
    if (gains && loses) return true;
  }
  return false;
}

function bestPair(
  catalog: Catalog,
  rows: readonly number[],
  merit: Merit,
  asked: AskedPairs,
): number[] | undefined {
  const { model, ids } = catalog;
  const factors = rows.map((row) => toFactors(model, catalog.cellsAt(row)));
  const difference = new Float64Array(model.factorCount);
  let best: number[] | undefined;
  let bestMerit = -Infinity;
  for (let second = 1; second < rows.length; second++) {
    for (let first = 0; first < second; first++) {
      const value = merit(subtract(factors[first], factors[second], difference));
      if (!(value > bestMerit && isOpen(difference, model.directed))) continue;
      if (asked.has(ids[rows[first]], ids[rows[second]], difference)) continue;
      best = [rows[first], rows[second]];
      bestMerit = value;
    }
  }
  return best;
}

function describeQuestion(catalog: Catalog, rows: readonly number[]): Question {
  const [first, ...others] = rows.map((row) => catalog.cellsAt(row));
  const differences = [...catalog.model.byName.keys()].filter((_, column) =>
    others.some((cells) => Math.abs(cells[column] - first[column]) > 0),
  );
  return { options: rows.map((row) => catalog.optionAt(row)), differences };
}

import type { Answer } from "../../lib/answers/index.ts";
import { nextQuestions, type StrategyName } from "../../lib/ask/question.ts";
import { allOf } from "../../lib/candidates/select.ts";
import { answerConstraints, type Constraint } from "../../lib/learn/constraints.ts";
import { type Population, withPopulation } from "../../lib/learn/population/population.ts";
import { fitPopulation } from "../../lib/learn/population/refit.ts";
import { type Fit, solve } from "../../lib/learn/solve.ts";
import { type Random, randomIndex, seededRandom } from "../../lib/math/random.ts";
import { Catalog } from "../../lib/model/catalog.ts";
import type { ModelDefinition, Weights } from "../../lib/model/definition.ts";
import type { Item } from "../../lib/model/items.ts";
import { createModel, type Model } from "../../lib/model/model.ts";
import { scalesOf } from "../../lib/model/scales.ts";
import { bestIndex } from "./world.ts";

export interface Shop {
  readonly model: Model;
  readonly catalog: Catalog;
}

export function createShop(
  definition: ModelDefinition,
  items: readonly Item[],
  population: Population | null = null,
): Shop {
  const catalog = Catalog.of(definition.attributes, items);
  return { catalog, model: withPopulation(createModel(definition, scalesOf(catalog)), population) };
}

export function fitHistories(
  model: Model,
  histories: readonly (readonly Answer[])[],
): Promise<Population> {
  return fitPopulation(model, () =>
    histories.map((answers, index) => ({ answers, place: index / histories.length })),
  );
}

export interface SimulatedUser {
  readonly seed: string;
  readonly taste: Weights;
  readonly slipRate: number;
}

export interface Asking {
  readonly strategy?: StrategyName;
  readonly size?: number;
}

export interface Step {
  readonly model: Model;
  readonly fit: Fit;
  readonly history: readonly Answer[];
}

/** A slip lands on any other option. It always takes two draws, so that methods meet the same slips. */
export function withSlip(meant: number, count: number, slipRate: number, random: Random): number {
  const [slips, offset] = [random() < slipRate, 1 + randomIndex(count - 1, random)];
  return slips ? (meant + offset) % count : meant;
}

/** The question loop through the library: the state with no answers, and then after each one. */
export function* session(
  { model, catalog }: Shop,
  user: SimulatedUser,
  asking: Asking = {},
): Generator<Step> {
  const [slips, random] = [seededRandom(`${user.seed}/slips`), seededRandom(user.seed)];
  const history: Answer[] = [];
  const constraints: Constraint[] = [];
  for (;;) {
    const fit = solve(model, constraints);
    yield { model, fit, history: [...history] };
    const [question] = nextQuestions(
      model,
      { sets: () => [allOf(catalog)] },
      { ...asking, id: user.seed, fit, history, answerCount: history.length, constraints },
      random,
    );
    if (!question) return;
    const { options } = question;
    const chosen = withSlip(bestIndex(user.taste, options), options.length, user.slipRate, slips);
    const answer: Answer = { id: String(history.length), type: "choice", options, chosen };
    history.push(answer);
    constraints.push(...answerConstraints(model, answer));
  }
}

/** The steps with 0 to `answers` answers. */
export function firstSteps(steps: Iterable<Step>, answers: number): Step[] {
  const taken: Step[] = [];
  for (const step of steps) if (taken.push(step) > answers) break;
  return taken;
}

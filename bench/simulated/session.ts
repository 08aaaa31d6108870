import { nextQuestions, type StrategyName } from "../../lib/ask/question.ts";
import { type Fit, solve } from "../../lib/learn/solve.ts";
import { type Random, randomIndex, seededRandom } from "../../lib/math/random.ts";
import type { Answer } from "../../lib/model/answers.ts";
import type { Catalog } from "../../lib/model/catalog.ts";
import { answerConstraints, type Constraint } from "../../lib/model/constraints.ts";
import type { Weights } from "../../lib/model/definition.ts";
import type { Model } from "../../lib/model/model.ts";
import { bestIndex } from "./world.ts";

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
  model: Model,
  catalog: Catalog,
  user: SimulatedUser,
  asking: Asking = {},
): Generator<Step> {
  const [slips, random] = [seededRandom(`${user.seed}/slips`), seededRandom(user.seed)];
  const history: Answer[] = [];
  const constraints: Constraint[] = [];
  for (;;) {
    const fit = solve(model, constraints);
    yield { fit, history: [...history] };
    const [question] = nextQuestions(
      [{ catalog }],
      { ...asking, ...fit, history, constraints },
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

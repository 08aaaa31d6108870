// One user's answers in their order, each predicted from the earlier ones alone.
import type { Answer } from "../answers/index.ts";
import { inServedOrder } from "../ask/sides.ts";
import { answerConstraints } from "../learn/constraints.ts";
import { sweepWork } from "../learn/population/sample.ts";
import { solve } from "../learn/solve.ts";
import { fitUser } from "../learn/user.ts";
import type { Model } from "../model/model.ts";
import { createPredictor, type Prediction } from "./predict.ts";
import { trialsOf } from "./trials.ts";

export interface Outcome {
  /** Tell users, and one user's answers, apart. */
  readonly user: number;
  readonly answer: number;
  readonly type: Answer["type"];
  /** How many of the user's answers the personal prediction rested on. */
  readonly earlier: number;
  readonly weight: number;
  readonly options: number;
  readonly population: Prediction;
  readonly personal: Prediction;
  /** Of a choice by a user whose id is known. */
  readonly order?: Order;
}

/** Whether options are in the order that a question would have had, and how likely that is by accident. */
export interface Order {
  readonly isServed: boolean;
  readonly accident: number;
}

/** The user is solved after these many answers, since after each one would take quadratic time. */
const SOLVED_AFTER = new Set([1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 35]);
/** A replay ends once a user's answers have given this many constraints. */
const MOST_CONSTRAINTS = 200;
/** What a solve costs, in sweeps. */
const SWEEPS = { bayesian: 4, "max-margin": 18 };

function orderOf(id: string | undefined, answer: Answer): Order | undefined {
  if (id === undefined || answer.type !== "choice") return undefined;
  const { options } = answer;
  return {
    isServed: inServedOrder(id, options).every((each, at) => each === options[at]),
    accident: options.reduce((chance, _, at) => chance / (at + 1), 1),
  };
}

interface Replayed {
  readonly outcomes: Outcome[];
  /** In the units of a population fit's. */
  readonly work: number;
}

/** `model` must have learned nothing from the users that it is given. */
export function createReplay(
  model: Model,
): (user: number, id: string | undefined, history: readonly Answer[]) => Replayed {
  const byPopulation = createPredictor(model, solve(model, []));
  return (user, id, history) => {
    const outcomes: Outcome[] = [];
    let [byPerson, earlier, constraints, work] = [byPopulation, 0, 0, 0];
    for (const [at, answer] of history.entries()) {
      if (constraints > MOST_CONSTRAINTS) break;
      if (SOLVED_AFTER.has(at)) {
        const fit = fitUser(model, history.slice(0, at));
        [byPerson, earlier] = [createPredictor(model, fit), at];
        work += SWEEPS[model.definition.learner] * sweepWork(model, constraints);
      }
      const common = { user, answer: at, type: answer.type, earlier, order: orderOf(id, answer) };
      for (const trial of trialsOf(model, history, at)) {
        const { length: options } = trial.options;
        const [population, personal] = [byPopulation(trial), byPerson(trial)];
        outcomes.push({ ...common, weight: trial.weight, options, population, personal });
        work += 2 * (sweepWork(model, options) + options ** 4);
      }
      constraints += answerConstraints(model, answer).length;
    }
    return { outcomes, work };
  };
}

// A change of mind: the point from which a fresh start explains a user's answers better than all
// that came before. It needs no clock, so the weights stay a function of the log.
import { sum } from "../math/vector.ts";
import { TUNING } from "../tuning.ts";
import { type Forecast, Propagation, type Start } from "./bayesian/propagation.ts";
import type { Constraint } from "./constraints.ts";

/** Someone who often slips must not pass for someone who often changes. Rates, each with its chance. */
const CARELESS: [rate: number, chance: number][] = [
  [0.15, 0.1],
  [0.3, 0.02],
];

function logLikelihood({ meant, slipped }: Forecast, slipRate: number): number {
  return Math.log((1 - slipRate) * meant + slipRate * slipped);
}

/** The log likelihood of all the answers, each given the earlier ones. */
export function evidenceOf(forecasts: readonly Forecast[], slipRate: number): number {
  return sum(forecasts.map((forecast) => logLikelihood(forecast, slipRate)));
}

/** Entry n is the log likelihood of the first n answers. */
function runningTotals(forecasts: readonly Forecast[], slipRate: number): number[] {
  const totals = [0];
  forecasts.forEach((forecast, index) => {
    if (forecast.answer !== forecasts[index - 1]?.answer) totals.push(totals[totals.length - 1]);
    totals[totals.length - 1] += logLikelihood(forecast, slipRate);
  });
  return totals;
}

/**
 * The first constraint after a clear change. `forward` met the constraints in their order. One more
 * pass, from the newest back, gives the likelihood of every possible tail on its own.
 */
export function findChange(
  start: Start,
  constraints: readonly Constraint[],
  forward: readonly Forecast[],
): number | undefined {
  const firsts = [...constraints.keys()].filter(
    (at) => constraints[at].answer !== constraints[at - 1]?.answer,
  );
  const count = firsts.length;
  if (count <= TUNING.settledAnswers) return undefined;
  const backward = new Propagation(start, constraints.toReversed()).forecast();
  const rates = [[start.prior.belief.slipRate, 1], ...CARELESS].map(([rate, chance]) => ({
    chance,
    heads: runningTotals(forward, rate),
    tails: runningTotals(backward, rate),
  }));
  const base = Math.max(...rates.map(({ heads }) => heads[count]));
  const likelihood = (cut: number): number =>
    rates.reduce((total, { chance, heads, tails }) => {
      return total + chance * Math.exp(heads[cut] + tails[count - cut] - base);
    }, 0);
  const unchanged = likelihood(count);
  let [best, most, total] = [0, 0, 0];
  for (let cut = TUNING.settledAnswers; cut < count; cut++) {
    // Otherwise the many cuts of a long history that explain nothing would add up to a change.
    const evidence = Math.max(0, likelihood(cut) / unchanged - 1);
    total += evidence;
    if (evidence > most) [best, most] = [cut, evidence];
  }
  return total > TUNING.changeEvidence ? firsts[best] : undefined;
}

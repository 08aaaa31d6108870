import type { Candidates } from "../candidates/select.ts";
import type { Source } from "../candidates/source.ts";
import type { Fit } from "../learn/solve.ts";
import { dotEach, largest, sum } from "../math/vector.ts";
import { type Context, contextInTurn } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import { TUNING } from "../tuning.ts";
import { drawScores } from "./draws.ts";
import { shortlistsOf } from "./shortlist.ts";

const MOST_CONTEXTS = 4;

/** Over several sets, what is lost and what could be gained each add up. */
function expectedRegret(
  model: Model,
  sets: readonly Candidates[],
  fit: Fit,
  context: Context | undefined,
): number {
  const { estimate, lists, scores } = shortlistsOf(model, sets, fit, context);
  if (lists.length === 0) return 1;
  const believed = scores();
  const spans = lists.map(({ options, firstTypical }, list) => {
    const [start, end] = believed.spans[list];
    const served = new Float64Array(options.length);
    dotEach(options, estimate.weights, served);
    const pick = start + served.indexOf(largest(served));
    return { start, end, firstTypical: start + firstTypical, pick };
  });
  const power = lists[0].sampleFrom ? TUNING.dialRegretPower : TUNING.regretPower;
  let regret = 0;
  drawScores(believed, (drawn, share) => {
    let loss = 0;
    let gain = 0;
    for (const { start, end, firstTypical, pick } of spans) {
      const best = largest(drawn, start, end);
      loss += best - drawn[pick];
      gain += best - sum(drawn, firstTypical, end) / (end - firstTypical);
    }
    if (gain > 0) regret += share * (loss / gain) ** power;
  });
  return regret;
}

/**
 * The expected share of the attainable gain that the top-ranked option captures: 1 if it is surely
 * the user's best, and 0 if it is no better than an average one. Without a context, a model's
 * contexts take turns.
 */
export function confidenceOf(
  model: Model,
  source: Pick<Source, "sets">,
  fit: Fit,
  context?: Context,
): number {
  const turns = context
    ? 1
    : Math.min(MOST_CONTEXTS, Math.max(1, ...model.contexts.map(({ values }) => values.length)));
  const regrets = Array.from({ length: turns }, (_, turn) => {
    const situation = context ?? contextInTurn(model.contexts, turn);
    return expectedRegret(model, source.sets(fit, situation), fit, situation);
  });
  return Math.max(0, 1 - sum(regrets) / turns);
}

import { multiply } from "../math/matrix.ts";
import { expectedOvershoot } from "../math/normal.ts";
import { combine, createVectors } from "../math/vector.ts";
import { loadingsOf } from "../rank/loadings.ts";
import { TUNING } from "../tuning.ts";
import { favourSimple } from "./simplicity.ts";
import { decisionsOf, stakedAlone, stakesOf } from "./stakes.ts";
import type { Merit, Strategy } from "./strategy.ts";

/**
 * The pair whose answer is expected to remove the most uncertainty where it changes a decision.
 * While the best option is still open, a pair also counts by how good its winner is expected to be
 * (the EUBO of Lin and colleagues, 2022). O(options * factors) for all the pairs of one option.
 */
export const information: Strategy = (lists, knowledge) => {
  const scores = knowledge.scores();
  const { means, variances, loadings, spans } = scores;
  const decisions = decisionsOf(lists, scores);
  const stakes = stakesOf(scores, decisions);
  const alone = stakedAlone(scores, stakes);
  const [together, stakedTogether] = createVectors(2, means.length);
  const [amounts, stakedAmounts] = createVectors(2, loadings.length);
  const noise = 2 * knowledge.belief.noise ** 2;
  const { evenness } = TUNING;
  const ambition = (TUNING.ambition * decisions.openness) / decisions.spread;
  return lists.map((list, at): Merit => {
    const [start, end] = spans[at];
    const top = means[decisions.choices[at].leader];
    const discount = favourSimple(list);
    return (option, merits) => {
      const first = start + option;
      // A card has no winner, and each setting that is offered is already some draw's best.
      const pull = option < list.rows.length && list.sampleFrom === undefined ? ambition : 0;
      multiply(stakes.shared, loadingsOf(scores, first, amounts), stakedAmounts);
      combine(loadings, amounts, together, start, end);
      combine(loadings, stakedAmounts, stakedTogether, start, end);
      for (let second = start; second < start + merits.length; second++) {
        const variance = variances[first] + variances[second] - 2 * together[second] + noise;
        const removed = alone[first] + alone[second] - 2 * stakedTogether[second];
        const deviation = Math.sqrt(variance);
        const z = Math.abs(means[first] - means[second]) / deviation;
        const winner = Math.max(means[first], means[second]) + deviation * expectedOvershoot(z);
        // The start of the exponential's series, which leaves even hopeless pairs in an order.
        const decay = evenness * z * z;
        const uneven = 1 + decay * (1 + decay * (0.5 + decay / 6));
        merits[second - start] = (removed * Math.exp(pull * (winner - top))) / (variance * uneven);
      }
      discount(option, merits);
    };
  });
};

import { sum } from "../math/vector.ts";
import { countSteps } from "../work.ts";
import { pairByPair, type Strategy } from "./strategy.ts";

/** Added to each distance, as a share of the mean weight, so that pairs at distance zero differ. */
const DISTANCE_FLOOR = 0.2;
/** The paper warns against "apples and oranges": of two pairs as near, take the simpler one. */
const CHANGE_PENALTY = 0.05;

/**
 * ARNAULD's weight-based generator: the pair whose hyperplane lies nearest the present weights,
 * once each dimension is stretched by the number of constraints that already cut it.
 */
export const weightBased: Strategy = (lists, { weights, constraints, factors }) => {
  const cuts = weights.map(() => 1);
  for (const { difference } of constraints) {
    for (let k = 0; k < difference.length; k++) if (difference[k] !== 0) cuts[k]++;
  }
  const shrink = cuts.map((count) => 1 / count ** 2);
  const floor = DISTANCE_FLOOR * (sum(weights.map(Math.abs), 0, factors) / (factors + 1) || 1);
  return lists.map(({ options }) =>
    pairByPair((first, second) => {
      const [left, right] = [options[first], options[second]];
      countSteps(8 * left.length);
      let gap = 0;
      let squaredLength = 0;
      let changes = 0;
      for (let k = 0; k < left.length; k++) {
        const difference = left[k] - right[k];
        if (difference !== 0) changes++;
        gap += weights[k] * difference;
        squaredLength += shrink[k] * difference * difference;
      }
      return Math.sqrt(squaredLength) / ((Math.abs(gap) + floor) * (1 + CHANGE_PENALTY * changes));
    }),
  );
};

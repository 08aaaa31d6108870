import { dot } from "../math/vector.ts";
import { pairByPair, type Strategy } from "./strategy.ts";

/** Puts one kind of pair after all those of another, whatever their scores. */
const LATER = 1e6;

/**
 * ARNAULD's outcome-based generator: challenge a present choice with the alternative that scores
 * highest against it. The paper does not say how it keeps from repeating itself, and the highest
 * scores go to variants of one tradeoff. So challenges about a factor that no answer has touched
 * come first. Once every challenge has been asked, the closest other pairs follow.
 */
export const outcomeBased: Strategy = (lists, { weights, constraints, factors }) => {
  const untouched = Array.from({ length: factors }, (_, k) => k).filter((k) =>
    constraints.every(({ difference }) => difference[k] === 0),
  );
  return lists.map(({ options, incumbent }) => {
    const scores = options.map((option) => dot(option, weights));
    const present = incumbent ?? scores.indexOf(Math.max(...scores));
    const challenges = options.map((option, at) => {
      const isNew = untouched.some((k) => option[k] !== options[present][k]);
      return scores[at] - scores[present] - (isNew ? 0 : LATER);
    });
    return pairByPair((first, second) => {
      if (first === present) return challenges[second];
      if (second === present) return challenges[first];
      return -2 * LATER - Math.abs(scores[first] - scores[second]);
    });
  });
};

import { dot } from "../math/vector.ts";
import type { Strategy } from "./strategy.ts";

/** Puts the pairs without the incumbent after all those with it, whatever their scores. */
const AFTERTHOUGHT = 1e9;

/**
 * ARNAULD's outcome-based generator: challenge a present choice with the alternative that scores
 * highest against it. Once every challenge has been asked, the closest other pairs follow.
 */
export const outcomeBased: Strategy = (lists, { weights }) =>
  lists.map(({ options, incumbent }) => {
    const scores = options.map((option) => dot(option, weights));
    const present = incumbent ?? scores.indexOf(Math.max(...scores));
    return (first, second) => {
      if (first === present) return scores[second] - scores[present];
      if (second === present) return scores[first] - scores[present];
      return -AFTERTHOUGHT - Math.abs(scores[first] - scores[second]);
    };
  });

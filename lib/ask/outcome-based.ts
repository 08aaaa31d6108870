import { dot } from "../math/vector.ts";
import type { Strategy } from "./strategy.ts";

/** Puts the pairs without the incumbent after all those with it, whatever their scores. */
const AFTERTHOUGHT = 1e9;

/**
 * ARNAULD's outcome-based generator: challenge a present choice with the alternative that scores
 * highest against it. Once every challenge has been asked, the closest other pairs follow.
 */
export const outcomeBased: Strategy = (contests, { weights }) =>
  contests.map(({ options, incumbent }) => {
    const scores = options.map((option) => dot(option, weights));
    const holder = incumbent ?? scores.indexOf(Math.max(...scores));
    return (first, second) => {
      if (first === holder) return scores[second] - scores[holder];
      if (second === holder) return scores[first] - scores[holder];
      return -AFTERTHOUGHT - Math.abs(scores[first] - scores[second]);
    };
  });

/** Of the pairs whose truths differ, the share that the scores put in order. A tie counts half. */
export function agreement(truths: readonly number[], scores: readonly number[]): number {
  let [pairs, right] = [0, 0];
  for (let better = 0; better < truths.length; better++)
    for (let worse = 0; worse < truths.length; worse++) {
      if (truths[better] <= truths[worse]) continue;
      pairs++;
      right += (1 + Math.sign(scores[better] - scores[worse])) / 2;
    }
  return right / pairs;
}

export type Vote = readonly [winner: number, loser: number];

/** Keeps the score of an item that never lost finite. */
const PRIOR_VARIANCE = 4;
const MAX_ROUNDS = 500;
const TOLERANCE = 1e-4;

/** Each item's most probable score, under logistic noise and a normal prior. */
export function fitBradleyTerry(count: number, votes: readonly Vote[]): number[] {
  const scores = new Array<number>(count).fill(0);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const slopes = scores.map((score) => -score / PRIOR_VARIANCE);
    const curvatures = scores.map(() => 1 / PRIOR_VARIANCE);
    for (const [winner, loser] of votes) {
      const upset = 1 / (1 + Math.exp(scores[winner] - scores[loser]));
      slopes[winner] += upset;
      slopes[loser] -= upset;
      // Twice the diagonal bounds the whole Hessian, since each vote moves two scores at once.
      curvatures[winner] += 2 * upset * (1 - upset);
      curvatures[loser] += 2 * upset * (1 - upset);
    }
    for (let item = 0; item < count; item++) scores[item] += slopes[item] / curvatures[item];
    if (slopes.every((slope) => Math.abs(slope) < TOLERANCE)) break;
  }
  return scores;
}

// The constants that were tuned, each with what it trades off. Scores are in units of a typical
// weight. `npm run bench:constants` halves and doubles each, which is why they can be written to.
export const TUNING = {
  // How people answer

  /** In the score that a user sees. Less learns faster from careful people, and overreacts to others. */
  noise: 0.07,
  /** More forgives a wrong tap sooner, and needs more answers to be sure. */
  slipRate: 0.05,
  /** Where liking begins, in deviations above the average item. Higher suits picky users only. */
  thresholdMean: 0.5,
  /** The noise in a rating or a strength, against a choice's. Less follows them further, moods and all. */
  vagueness: 5,
  /** The gap that makes a choice strong, in spreads. More reads more into people's adjectives. */
  strongGap: 0.4,
  /** The chance of reading one more entry past a click. More learns more, and entrenches the order. */
  readOn: 0.6,

  // What tastes are like. A wider variance learns an unusual taste sooner, and a usual one later.

  /** Of a weight with a stated direction, and of a dial's slope. */
  directedVariance: 2.25,
  /** Of the score of a listed category's value. */
  categoryVariance: 0.5,
  /** Of a user's scores for all of an item's tags, or its open category's value. */
  labelVariance: 0.3,
  /** Of a user's own liking for an item. More repeats old choices, and teaches the weights less. */
  appealDeviation: 0.06,
  /** That a user's taste has no bends. More suits straight tastes, at the cost of curved ones. */
  straightChance: 0.5,
  /** What a curve's straight part keeps of its mean weight. Less leaves more to the bends. */
  lineMean: 0.5,
  /** And of its variance. */
  lineShare: 0.4,
  /** Of the bend that follows an item's rank. More expects diminishing returns on a skewed column. */
  rankDeviation: 1.2,
  /** The same, where no end is the better one. */
  freeRankDeviation: 0.7,
  /** Of the drop at the worse end. More expects deal-breakers, and shuns extremes that do no harm. */
  floorDeviation: 0.6,
  /** The share of the items that the drop reaches. Less fits a lax limit, and misses a tight one. */
  floorReach: 0.4,
  /** Of the hump in the middle. More expects sweet spots, and is slower to find a taste for an end. */
  peakMean: 0.4,
  peakDeviation: 0.4,
  /** The hump of a dial, which nearly always has a sweet spot. */
  dialPeakMean: 0.5,
  dialPeakDeviation: 0.15,
  /** Of its lean to one side. More fits a lopsided taste, and places an even one less surely. */
  lopsidedDeviation: 0.2,

  // The max-margin learner. Prices are in units of the prior's slack.

  /** The margin beside a population. More throws weights that are already close far off. */
  fittedMargin: 1 / 3,
  /** Of an answer's slack. More chases slips. Under 1 + `movePrice`, a first answer changes nothing. */
  slackPrice: 3,
  /** Of each move from the prior, which eq. 8 leaves free. More holds weights back, less lets them wander. */
  movePrice: 0.3,

  // Questions

  /** A question's worth that goes by later decisions. More ranks new items better, and the top worse. */
  laterShare: 0.35,
  /** The cost of each attribute that differs. More asks simpler questions, which teach less. */
  simplicity: 0.2,
  /** The pull to pairs whose winner may be the best item. More finds that sooner, and the rest later. */
  ambition: 6,
  /** In spreads, the likely gain at which that pull fades. Less polishes the top for longer. */
  settledUpside: 0.09,
  /** The stake that a settled leader keeps. More corrects a wrong one sooner, and ranks the rest later. */
  leastOpen: 0.3,
  /** The cost of a pair whose answer is foreseen. More asks hard pairs, and less wastes answers. */
  evenness: 1.5,
  /** How far settings lie from the best, in deviations. More teaches more, if the model fits. */
  dialReach: 0.6,

  // Confidence

  /** Below 1, small regrets count for more, as tastes have shapes that ours lack. Less stops later. */
  regretPower: 0.75,
  /** The same for dials, which also interact. */
  dialRegretPower: 0.62,

  // A change of mind

  /** How many times better it must explain the answers. Less follows one sooner, and takes slips for one. */
  changeEvidence: 300,
  /** None comes before this many answers. Fewer takes a limit that has just come to light for one. */
  settledAnswers: 24,
  /** From this many answers on, some questions look for one. Fewer slows down a newcomer. */
  checkFrom: 40,
  /** One question in this many does. Fewer finds a change sooner, and refines a steady taste less. */
  checkEvery: 2,

  // The population

  /** That a user is unlike the others. More finds such a user sooner, and dulls the head start. */
  unusualChance: 0.01,
  /** Of EM. More fits closer, and leaves less of the work for reading users. */
  rounds: 30,
  /** Where EM starts the weights, against the noise. Real people's are smaller than a simulator's. */
  startingScale: 0.25,
  /** How much larger a weight starts whose differences are small. More can overshoot in few rounds. */
  stretchPower: 1.25,
  /** The model's own prior counts as (this / n)^2 of n users. More is safer with few, and learns less. */
  fewUsers: 40,
  /** Users for whom half of each correlation is kept. More guards against chance, and learns less. */
  correlationUsers: 12,
};

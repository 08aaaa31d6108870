// ARNAULD's Figure 3, sampling error against time, with expectation propagation beside it.
import { learnBelief } from "../../lib/learn/bayesian/learner.ts";
import { diagonal } from "../../lib/math/matrix.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { mean, percent, printTable, quantile, standardError } from "../report.ts";
import { makeCase } from "../solver/cases.ts";
import { type Point, writeChart } from "./chart.ts";
import { errorOf, sampleMoments } from "./metropolis.ts";
import type { Settings } from "./settings.ts";

const ANSWERS = 25;
const CASES = 6;
const STOPS = [1e2, 3e2, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6];
const LONG_RUN = 5e6;
const TIMINGS = 21;

function runCase(seed: string, factors: number) {
  const { model, constraints } = makeCase({ seed, family: "dense", factors, answers: ANSWERS });
  const [truth] = sampleMoments(model, constraints, [LONG_RUN], seededRandom(`${seed}/long`));
  const start = performance.now();
  const chain = Array.from(
    sampleMoments(model, constraints, STOPS, seededRandom(seed)),
    (moments) => ({
      time: performance.now() - start,
      error: errorOf(moments.mean, truth),
    }),
  );
  const learn = () => learnBelief(model, constraints);
  const times = Array.from({ length: TIMINGS }, () => {
    const before = performance.now();
    learn();
    return performance.now() - before;
  });
  const belief = learn();
  const widths = Array.from(
    diagonal(belief.covariance),
    (variance, k) => Math.sqrt(variance) / truth.deviation[k],
  );
  return {
    chain,
    time: quantile(times, 0.5),
    error: errorOf(belief.mean, truth),
    width: mean(widths),
  };
}

export async function reportSampling({ seed, figures }: Settings): Promise<void> {
  const points: Point[] = [];
  const rows = [10, 20, 40].map((factors) => {
    const cases = Array.from({ length: CASES }, (_, index) =>
      runCase(`${seed}/sampling/${factors}/${index}`, factors),
    );
    const summarize = (series: string, runs: { time: number; error: number }[]): Point => {
      const errors = runs.map(({ error }) => error);
      return {
        panel: `${factors} weights`,
        series,
        x: mean(runs.map(({ time }) => time)),
        y: mean(errors),
        error: standardError(errors),
      };
    };
    const curve = STOPS.map((_, stop) =>
      summarize(
        "Metropolis",
        cases.map(({ chain }) => chain[stop]),
      ),
    );
    const ours = summarize("expectation propagation", cases);
    points.push(...curve, ours, { ...ours, x: curve[curve.length - 1].x });
    const matched = curve.find(({ y }) => y <= ours.y);
    return [
      factors,
      percent(ours.y),
      percent(mean(cases.map(({ width }) => width))),
      ours.x.toFixed(2),
      matched?.x.toFixed(0) ?? "never",
    ];
  });
  const header = [
    "Weights",
    "Error of the mean",
    "Width against the true one",
    "Milliseconds",
    "Metropolis, to match that error",
  ];
  printTable(
    `Expectation propagation against ${LONG_RUN} Metropolis samples, ${ANSWERS} answers`,
    header,
    rows,
  );
  await writeChart(
    `${figures}/sampling.svg`,
    { x: "milliseconds", y: "error, in standard deviations", logX: true },
    points,
  );
}

// ARNAULD's Figure 4 on the SUPPLE reconstruction: questions come from two interfaces, and the
// weights are judged by the true cost of what they render for three others.

import { suppleModel } from "../../examples/supple/index.ts";
import { type InterfaceName, suppleLayout } from "../../examples/supple/interfaces.ts";
import { simulatedWeights } from "../../examples/supple/users.ts";
import type { Answer } from "../../lib/answers/index.ts";
import { nextLayoutQuestions } from "../../lib/ask/layouts.ts";
import type { StrategyName } from "../../lib/ask/question.ts";
import { sourceOf } from "../../lib/candidates/source.ts";
import { compileLayout } from "../../lib/layout/layout.ts";
import { render } from "../../lib/layout/render.ts";
import type { DeviceName } from "../../lib/layouts/index.ts";
import { historyConstraints } from "../../lib/learn/constraints.ts";
import { fitUser } from "../../lib/learn/user.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { dot, sum, type Vector } from "../../lib/math/vector.ts";
import { Catalog } from "../../lib/model/catalog.ts";
import type { ModelDefinition } from "../../lib/model/definition.ts";
import { createModel } from "../../lib/model/model.ts";
import { optionFeatures, type SeenOption } from "../../lib/model/options.ts";
import { scoreRendering } from "../layout/score.ts";
import { percent, printTable } from "../report.ts";
import { withSlip } from "../simulated/session.ts";
import { type Point, toPoints, writeChart } from "./chart.ts";
import { type Settings, SLIP_RATES } from "./settings.ts";

const ANSWERS = 40;
/** Where the paper's generators are near the ideal. It does not say whether follow-ups count. */
const QUESTIONS = 25;
const RUNS = 60;
const TRAINING = ["classroom", "search"] as const;
const TESTING = ["stereo", "email", "map"] as const;
const SHOWN_AT = [12, 25, 40];

interface Method {
  readonly learner: ModelDefinition["learner"];
  readonly strategy: StrategyName;
  readonly size?: number;
  /** A control, for how much is lost because the training interfaces are other ones. */
  readonly asksOnTests?: boolean;
}

const METHODS: Method[] = [
  { learner: "max-margin", strategy: "random" },
  { learner: "max-margin", strategy: "weight-based" },
  { learner: "max-margin", strategy: "outcome-based" },
  { learner: "max-margin", strategy: "outcome-based", asksOnTests: true },
  { learner: "max-margin", strategy: "information" },
  { learner: "bayesian", strategy: "information" },
  { learner: "bayesian", strategy: "information", size: 4 },
];

function nameOf({ learner, strategy, size, asksOnTests }: Method): string {
  return `${learner}, ${strategy}${size ? `, ${size} options` : ""}${asksOnTests ? ", asked on the test interfaces" : ""}`;
}

interface Run {
  /** The cost ratio after each answer. A follow-up counts as an answer of its own. */
  readonly byAnswers: number[];
  /** The same after each question, with its follow-up. */
  readonly byQuestions: number[];
}

function runUser(method: Method, device: DeviceName, seed: string, slipRate: number): Run {
  const model = createModel({ ...suppleModel, learner: method.learner });
  const compile = (id: InterfaceName) => compileLayout(model, suppleLayout(id, device));
  const asked = method.asksOnTests ? TESTING : TRAINING;
  const [training, testing] = [new Map(asked.map((id) => [id, compile(id)])), TESTING.map(compile)];
  const catalog = new Catalog(suppleModel.attributes);
  const source = sourceOf(
    { model, catalog, layouts: training, defaultLayouts: asked },
    {},
    () => [],
  );
  const truth = simulatedWeights(device, seededRandom(seed));
  const costOf = (weights: Vector): number =>
    -sum(testing.map((layout) => scoreRendering(layout, render(layout, weights).choices, truth)));
  const ideal = costOf(truth);
  const [slips, random] = [seededRandom(`${seed}/slips`), seededRandom(`${seed}/questions`)];
  const history: Answer[] = [];
  const { byAnswers, byQuestions }: Run = { byAnswers: [], byQuestions: [] };
  let pending: SeenOption[] | undefined;
  while (byAnswers.length <= ANSWERS || byQuestions.length <= QUESTIONS) {
    const constraints = historyConstraints(model, history);
    const fit = fitUser(model, history, constraints);
    const ratio = costOf(fit.weights) / ideal;
    byAnswers.push(ratio);
    if (!pending) byQuestions.push(ratio);
    const [question] = pending
      ? []
      : nextLayoutQuestions(
          model,
          source,
          { ...method, id: seed, fit, history, answerCount: history.length, constraints },
          random,
        );
    const options = pending ?? question?.options;
    pending = question?.followUp?.options;
    if (!options) continue;
    const scores = options.map((option) => dot(truth, optionFeatures(model, option).factors));
    const chosen = withSlip(scores.indexOf(Math.max(...scores)), options.length, slipRate, slips);
    history.push({ id: String(history.length), type: "choice", options, chosen });
  }
  return {
    byAnswers: byAnswers.slice(0, ANSWERS + 1),
    byQuestions: byQuestions.slice(0, QUESTIONS + 1),
  };
}

export async function reportInterfaces({ seed, effort, figures }: Settings): Promise<void> {
  const count = Math.ceil(effort * RUNS);
  const points: Point[] = [];
  const rows = SLIP_RATES.flatMap((slipRate) =>
    METHODS.map((method) => {
      const runs = Array.from({ length: count }, (_, run) =>
        runUser(method, run % 2 === 0 ? "pointer" : "touch", `${seed}/interfaces/${run}`, slipRate),
      );
      const curveOf = (count: keyof Run): Point[] =>
        toPoints(
          `${percent(slipRate)} slips`,
          nameOf(method),
          runs.map((run) => run[count]),
        );
      if (!method.asksOnTests) points.push(...curveOf("byAnswers"));
      const shown = [
        ...SHOWN_AT.map((at) => curveOf("byAnswers")[at]),
        curveOf("byQuestions")[QUESTIONS],
      ];
      return [
        percent(slipRate),
        nameOf(method),
        ...shown.map(({ y, error }) => `${y.toFixed(2)} ± ${error.toFixed(2)}`),
      ];
    }),
  );
  printTable(
    `Cost ratio on unseen interfaces, ${count} simulated users, from ${points[0].y.toFixed(2)} with no answers`,
    [
      "Slips",
      "Method",
      ...SHOWN_AT.map((answers) => `${answers} answers`),
      `${QUESTIONS} questions with their follow-ups`,
    ],
    rows,
  );
  await writeChart(`${figures}/interfaces.svg`, { x: "answers", y: "cost over the ideal" }, points);
}

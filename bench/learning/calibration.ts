// Do `probability`, `confidence` and `done` mean what the docs say?
import { progressOf } from "../../lib/ask/progress.ts";
import { allOf } from "../../lib/candidates/select.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { Catalog } from "../../lib/model/catalog.ts";
import type { ModelDefinition } from "../../lib/model/definition.ts";
import { confidenceOf } from "../../lib/rank/confidence.ts";
import { rankCandidates } from "../../lib/stages/rank.ts";
import { mean, percent, printTable, quantile, standardError } from "../report.ts";
import { createJudge } from "../simulated/judge.ts";
import { createShop, session, withSlip } from "../simulated/session.ts";
import { bestIndex, drawItems, drawTaste, makeAttributes } from "../simulated/world.ts";
import { type Settings, SLIP_RATES } from "./settings.ts";

const USERS = 400;
const WORLDS = [
  { attributes: 6, items: 100 },
  { attributes: 12, items: 100 },
  { attributes: 6, items: 2000 },
];
/** After each answer, the user is offered one new set of each size. */
const SET_SIZES = [2, 2, 3, 5];
const BAND = { low: 0.775, high: 0.825 };

export interface Calibration {
  /** For each pick that was given about 80%: whether it happened. */
  readonly happened: number[];
  /** At `done`, for each user who got there by confidence. */
  readonly regrets: number[];
  readonly answers: number[];
}

export function measureCalibration(
  definition: ModelDefinition,
  seed: string,
  users: number,
  size: number,
  slipRate: number,
): Calibration {
  const { attributes } = definition;
  const result: Calibration = { happened: [], regrets: [], answers: [] };
  for (let index = 0; index < users; index++) {
    const random = seededRandom(`${seed}/${index}`);
    const items = drawItems(attributes, size, random);
    const { model, catalog } = createShop(definition, items);
    const taste = drawTaste(attributes, random);
    for (const { fit, history } of session(
      { model, catalog },
      {
        seed: `${seed}/user/${index}`,
        taste,
        slipRate,
      },
    )) {
      for (const count of SET_SIZES) {
        const set = drawItems(attributes, count, random);
        const [top] = rankCandidates(model, allOf(Catalog.of(attributes, set)), fit, {
          limit: 1,
        }).items;
        const picked = set[withSlip(bestIndex(taste, set), count, slipRate, random)];
        if (top.probability > BAND.low && top.probability < BAND.high)
          result.happened.push(Number(picked.id === top.id));
      }
      const { done, doneBecause } = progressOf(
        model,
        history,
        confidenceOf(model, { sets: () => [allOf(catalog)] }, fit),
        size,
      );
      if (doneBecause === "confident") {
        result.regrets.push(createJudge(taste, [items])({ model, fit, history }));
        result.answers.push(history.length);
      }
      if (done) break;
    }
  }
  return result;
}

export function reportCalibration({ seed, effort }: Settings): void {
  const users = Math.ceil(effort * USERS);
  const rows = (["bayesian", "max-margin"] as const).flatMap((learner) =>
    WORLDS.flatMap(({ attributes, items }) =>
      SLIP_RATES.map((slipRate) => {
        const { happened, regrets, answers } = measureCalibration(
          { learner, attributes: makeAttributes(attributes) },
          `${seed}/calibration`,
          users,
          items,
          slipRate,
        );
        return [
          learner,
          `${attributes} × ${items}`,
          percent(slipRate),
          `${percent(mean(happened))} of ${happened.length}`,
          percent(regrets.length / users),
          quantile(answers, 0.5),
          `${mean(regrets).toFixed(3)} ± ${standardError(regrets).toFixed(3)}`,
        ];
      }),
    ),
  );
  const header = [
    "Learner",
    "Attributes × items",
    "Slips",
    "80% picks that happen",
    "Get confident",
    "Median answers",
    "Regret then",
  ];
  printTable(`Calibration, ${users} simulated users a row`, header, rows);
}

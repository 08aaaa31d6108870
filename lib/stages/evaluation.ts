// How well the model predicts its own users.
import { z } from "zod";
import { crossValidate } from "../evaluate/evaluate.ts";
import { FEWEST_USERS } from "../evaluate/holdout.ts";
import { type Estimate, estimate, intervalOf, shareIntervalOf } from "../evaluate/intervals.ts";
import { byOrigin } from "../evaluate/origins.ts";
import type { Panel } from "../evaluate/panel.ts";
import type { Outcome } from "../evaluate/replay.ts";
import { sum } from "../math/vector.ts";
import type { Model } from "../model/model.ts";

const number = z.number();
const interval = z.array(number).length(2);

function byPredictor<T extends z.ZodType>(figure: T) {
  return z.object({ chance: figure, population: figure, personal: figure });
}

function measures<T extends z.ZodType>(figure: T) {
  return {
    hitRate: byPredictor(figure).describe("How often the option with the highest score won."),
    logLoss: byPredictor(figure).describe(
      "The mean of -ln(the probability given to the winner). Lower is better.",
    ),
    lift: z
      .object({ hitRate: figure, logLoss: figure })
      .describe("How much better `personal` is than `population`. Above zero is better in both."),
  };
}

const counts = { users: z.int(), answers: z.int() };
const intervals = z.object(measures(interval)).describe("A 95% interval for each figure.");
const figuresSchema = z
  .object({ ...counts, ...measures(number), intervals })
  .meta({ id: "Figures" });

export const evaluationSchema = z.object({
  users: z.int().describe("Those whose answers were predicted."),
  answers: z.int().describe("Those that were predicted."),
  isEnough: z.boolean().describe("False under ten users. Every figure is then null."),
  verdict: z.string().describe("What the figures show, or what they lack, in a sentence or two."),
  ...measures(number.nullable()),
  intervals: intervals.nullable(),
  byAnswers: z
    .array(z.object({ earlier: z.int(), ...figuresSchema.shape }))
    .describe("By how many of a user's `earlier` answers the prediction rested on."),
  byType: z.array(z.object({ type: z.string(), ...figuresSchema.shape })),
  asked: z
    .union([figuresSchema, z.null()])
    .describe("Choices in Rather's own questions, which are close calls by design."),
  unasked: z.union([figuresSchema, z.null()]).describe("All other choices."),
  calibration: z
    .array(z.object({ ...counts, predicted: number, observed: number, interval }))
    .describe("The personal favourite's probability, in tenths, against how often it won."),
});

export type Evaluation = z.infer<typeof evaluationSchema>;
type Figures = z.infer<typeof figuresSchema>;

const CALIBRATION_BINS = 10;

/** Weights that are not shares of an answer are estimates of how many there were. */
function countsOf(
  rows: readonly Outcome[],
  areEstimated = false,
): Pick<Figures, keyof typeof counts> {
  const counted = rows.filter(({ weight }) => weight > 0);
  return {
    users: new Set(counted.map(({ user }) => user)).size,
    answers: areEstimated
      ? Math.round(sum(rows.map(({ weight }) => weight)))
      : new Set(counted.map(({ user, answer }) => `${user} ${answer}`)).size,
  };
}

function figuresOf(rows: readonly Outcome[], areEstimated = false): Figures | null {
  const counted = countsOf(rows, areEstimated);
  if (counted.users < FEWEST_USERS) return null;
  const mean = (measure: (row: Outcome) => number): Estimate => estimate(rows, measure);
  const hits = {
    chance: mean(({ options }) => 1 / options),
    population: mean(({ population }) => population.hit),
    personal: mean(({ personal }) => personal.hit),
  };
  const losses = {
    chance: mean(({ options }) => Math.log(options)),
    population: mean(({ population }) => -Math.log(population.chance)),
    personal: mean(({ personal }) => -Math.log(personal.chance)),
  };
  const lift = {
    hitRate: mean(({ personal, population }) => personal.hit - population.hit),
    logLoss: mean(({ personal, population }) => Math.log(personal.chance / population.chance)),
  };
  if (!Number.isFinite(lift.logLoss.error)) return null;
  const each = <Key extends string, T>(all: Record<Key, Estimate>, map: (one: Estimate) => T) =>
    Object.fromEntries(
      Object.entries<Estimate>(all).map(([key, one]) => [key, map(one)]),
    ) as Record<Key, T>;
  return {
    ...counted,
    hitRate: each(hits, ({ value }) => Math.min(1, Math.max(0, value))),
    logLoss: each(losses, ({ value }) => value),
    lift: each(lift, ({ value }) => value),
    intervals: {
      hitRate: { ...each(hits, shareIntervalOf), chance: intervalOf(hits.chance) },
      logLoss: each(losses, intervalOf),
      lift: each(lift, intervalOf),
    },
  };
}

/** In the order of their keys, and without those of too few users. */
function groupsOf<Key extends number | string>(
  rows: readonly Outcome[],
  keyOf: (row: Outcome) => Key,
): [Key, Outcome[]][] {
  return [...new Set(rows.map(keyOf))]
    .sort((left, right) => (left < right ? -1 : 1))
    .map((key): [Key, Outcome[]] => [key, rows.filter((row) => keyOf(row) === key)])
    .filter(([, own]) => countsOf(own).users >= FEWEST_USERS);
}

function calibrationOf(rows: readonly Outcome[]): Evaluation["calibration"] {
  const binOf = ({ personal }: Outcome): number =>
    Math.min(CALIBRATION_BINS - 1, Math.floor(personal.confidence * CALIBRATION_BINS));
  return groupsOf(rows, binOf).map(([, own]) => {
    const observed = estimate(own, ({ personal }) => personal.hit);
    return {
      ...countsOf(own),
      predicted: estimate(own, ({ personal }) => personal.confidence).value,
      observed: observed.value,
      interval: shareIntervalOf(observed),
    };
  });
}

function verdictOf({ hitRate, intervals }: Figures): string {
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  const rates = `Rather predicts ${percent(hitRate.personal)} of answers, against ${percent(hitRate.population)} by the population alone and ${percent(hitRate.chance)} by chance.`;
  if (intervals.hitRate.personal[0] <= hitRate.chance)
    return `${rates} That is not clearly better than chance.`;
  const [low, high] = intervals.lift.logLoss;
  if (low > 0) return `${rates} A user's own answers clearly help.`;
  if (high < 0) return `${rates} A user's own answers do not help.`;
  return `${rates} It is not clear that a user's own answers help.`;
}

export function summarize(outcomes: readonly Outcome[]): Evaluation {
  const { asked, unasked } = byOrigin(outcomes);
  const parts = {
    byAnswers: groupsOf(outcomes, ({ earlier }) => earlier).map(([earlier, own]) => ({
      earlier,
      ...(figuresOf(own) as Figures),
    })),
    byType: groupsOf(outcomes, ({ type }) => (type === "dislike" ? "like" : type)).map(
      ([type, own]) => ({ type, ...(figuresOf(own) as Figures) }),
    ),
    asked: figuresOf(asked, true),
    unasked: figuresOf(unasked, true),
    calibration: calibrationOf(outcomes),
  };
  const figures = figuresOf(outcomes);
  if (figures) return { ...figures, isEnough: true, verdict: verdictOf(figures), ...parts };
  const unknown = { chance: null, population: null, personal: null };
  return {
    ...countsOf(outcomes),
    hitRate: unknown,
    logLoss: unknown,
    lift: { hitRate: null, logLoss: null },
    intervals: null,
    isEnough: false,
    verdict: `There are too few answers to tell. It takes ${FEWEST_USERS} users who have each put one option before another.`,
    ...parts,
  };
}

/** See `crossValidate` for `fitted`. */
export function evaluationOf(panel: Panel, fitted?: Model): Evaluation {
  return summarize(crossValidate(panel, fitted));
}

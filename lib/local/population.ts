// A population prior, from logs to JSON and back.
import { z } from "zod";
import { fitPopulation } from "../learn/population/fit.ts";
import { describePrior, withPopulation } from "../learn/population/population.ts";
import { takeSample } from "../learn/population/sample.ts";
import type { Answer } from "../model/answers.ts";
import type { Model } from "../model/model.ts";
import { copy } from "./json.ts";
import { readLog, standingAnswers } from "./log.ts";
import type { Population } from "./types.ts";

const numbers = z.array(z.number());

export const populationSchema = z.object({
  fitted: z
    .object({
      count: z.int(),
      factors: z.array(z.object({ label: z.string(), slope: z.number() })),
      mean: numbers,
      covariance: z.array(numbers),
      noise: z.number().positive(),
      slipRate: z.number().min(0).max(1),
    })
    .refine(
      ({ factors, mean, covariance }) =>
        [mean, covariance, ...covariance].every(({ length }) => length === factors.length),
      "is damaged; pass what fitPopulation gave, unchanged",
    ),
});

type Logs = Iterable<unknown> | AsyncIterable<unknown>;

async function* historiesOf(logs: Logs): AsyncGenerator<Answer[]> {
  for await (const log of logs) yield standingAnswers(readLog(log));
}

export async function fitLogs(model: Model, logs: Logs): Promise<Population> {
  const fitted = fitPopulation(model, await takeSample(model, historiesOf(logs)));
  const summary = describePrior(withPopulation(model, fitted));
  return copy({ count: fitted.count, ...summary, fitted }) as Population;
}

// A population prior, from logs to JSON.

import { withPopulation } from "../learn/population/population.ts";
import { fitPopulation } from "../learn/population/refit.ts";
import type { UserHistory } from "../learn/population/sample.ts";
import type { Model } from "../model/model.ts";
import { priorOf } from "../stages/population.ts";
import { copy } from "./json.ts";
import { readLog, standingAnswers } from "./log.ts";
import type { Population } from "./types.ts";

export async function fitLogs(
  own: Model,
  sent: Iterable<unknown> | AsyncIterable<unknown>,
): Promise<Population> {
  // A fit may read them twice.
  const logs: unknown[] = [];
  for await (const log of sent) logs.push(log);
  function* read(): Generator<UserHistory> {
    for (const [index, log] of logs.entries())
      yield { answers: standingAnswers(readLog(log)), place: index / logs.length };
  }
  const fitted = await fitPopulation(own, read);
  return copy({ ...priorOf(withPopulation(own, fitted), fitted.count), fitted });
}

// What many users' logs say together: a population prior, an evaluation and segments, each as JSON.

import type { Answer } from "../answers/index.ts";
import { readPanel } from "../evaluate/panel.ts";
import { findSegments } from "../evaluate/segments.ts";
import { withPopulation } from "../learn/population/population.ts";
import { fitPopulation } from "../learn/population/refit.ts";
import type { UserHistory } from "../learn/population/sample.ts";
import type { Catalog } from "../model/catalog.ts";
import type { Model } from "../model/model.ts";
import { evaluationOf } from "../stages/evaluation.ts";
import { priorOf } from "../stages/population.ts";
import { createPlacer, segmentsOf } from "../stages/segments.ts";
import { learningWindow } from "../stages/user.ts";
import { copy } from "./json.ts";
import { readLog, standingAnswers } from "./log.ts";
import type { Evaluation, Logs, Population, Segments } from "./types.ts";

type Reader = () => Generator<UserHistory & { answers: Answer[] }>;

/** A fit may read them twice. */
async function keepLogs(sent: Logs): Promise<Reader> {
  const logs: { id?: string; log: unknown }[] = [];
  for await (const each of sent)
    logs.push(Array.isArray(each) ? { id: String(each[0]), log: each[1] } : { log: each });
  return function* () {
    for (const [index, { id, log }] of logs.entries())
      yield { id, answers: standingAnswers(readLog(log)), place: index / logs.length };
  };
}

export async function fitLogs(own: Model, logs: Logs): Promise<Population> {
  const fitted = await fitPopulation(own, await keepLogs(logs));
  return copy({ ...priorOf(withPopulation(own, fitted), fitted.count), fitted });
}

export async function evaluateLogs(own: Model, logs: Logs): Promise<Evaluation> {
  return copy(evaluationOf(await readPanel(own, await keepLogs(logs))));
}

export async function segmentLogs(own: Model, catalog: Catalog, logs: Logs): Promise<Segments> {
  const read = await keepLogs(logs);
  const found = findSegments(await readPanel(own, read));
  const place = createPlacer(own, found);
  const placements = Array.from(read(), ({ answers }) => place(learningWindow(answers)));
  return copy({ ...segmentsOf(own, catalog, found), placements });
}

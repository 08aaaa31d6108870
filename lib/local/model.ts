import { z } from "zod";
import { idSchema } from "../model/fields.ts";
import { comparisonSchema } from "../sliders/columns.ts";
import { tradeoffsOf } from "../stages/sliders.ts";
import { readContents } from "./contents.ts";
import { check, copy } from "./json.ts";
import { readLog } from "./log.ts";
import { evaluateLogs, fitLogs, segmentLogs } from "./population.ts";
import type { Definition, Model, ModelOptions } from "./types.ts";
import { createUser } from "./user.ts";

const userRequest = z.object({ user: idSchema });

/** Checks its input as the service does, and throws a `Problem` that names the field and the mend. */
export function createModel(definition: Definition, options: ModelOptions = {}): Model {
  const contents = readContents(definition, options);
  return {
    user: (id, log) =>
      createUser(
        contents,
        check(userRequest, { user: id }).user,
        log === undefined ? [] : readLog(log),
      ),
    tradeoffs: (sent = {}) => copy(tradeoffsOf(contents, check(comparisonSchema, sent))),
    fitPopulation: (logs) => fitLogs(contents.own, logs),
    evaluate: (logs) => evaluateLogs(contents.own, logs),
    segments: (logs) => segmentLogs(contents.own, contents.catalog, logs),
  };
}

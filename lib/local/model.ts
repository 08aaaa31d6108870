import { readContents } from "./contents.ts";
import { check } from "./json.ts";
import { readLog } from "./log.ts";
import { fitLogs } from "./population.ts";
import { userRequest } from "./requests.ts";
import type { Definition, Model, ModelOptions } from "./types.ts";
import { createUser } from "./user.ts";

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
    tradeoffs(request) {
      // They are the matrix of a user who has said nothing.
      const { attributes, matrix, unknown } = createUser(contents, "", []).sliders(request);
      return { attributes, matrix, ...(unknown && { unknown }) };
    },
    fitPopulation: (logs) => fitLogs(contents.catalog.model, logs),
  };
}

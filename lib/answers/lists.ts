// The kinds that are a list of options and nothing else.
import { z } from "zod";
import { LIMITS } from "../limits.ts";
import {
  answerKind,
  type Evidence,
  loggedFields,
  loggedOptions,
  neighbours,
  resolveOptions,
  sentFields,
  sentOptions,
} from "./kind.ts";

function listKind<const Type extends string>(
  name: Type,
  description: string,
  fewest: number,
  between?: Evidence["kind"],
) {
  const type = z.literal(name);
  const options = sentOptions(fewest, LIMITS.options).describe(description);
  return answerKind({
    sent: z.strictObject({ ...sentFields, type, options }),
    logged: z.object({ ...loggedFields, type, options: loggedOptions }),
    resolve: (input, setting, path) => resolveOptions(input, setting, path) as never,
    options: (answer) => answer.options,
    evidence: (_, shown) => (between ? neighbours(between, shown.options) : []),
  });
}

export const tie = listKind("tie", "All about as good.", 2, "tie");
export const ranking = listKind("ranking", "Best first.", 2, "prefer");
export const skip = listKind("skip", "Those that the user would not judge.", 1);

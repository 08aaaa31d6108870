import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { TUNING } from "../tuning.ts";
import {
  answerKind,
  choosesAnOption,
  type Evidence,
  loggedFields,
  loggedOptions,
  resolveOptions,
  sentFields,
  sentOptions,
} from "./kind.ts";

const fields = { type: z.literal("click"), chosen: z.int().min(0).describe("Counts from 0.") };

/** An option that was less likely than this to be seen says next to nothing. */
const LEAST_ATTENTION = 0.1;

/** People scan from the top. A click beats all that was above it, but what was below only if seen. */
export const click = answerKind({
  sent: z
    .strictObject({
      ...sentFields,
      ...fields,
      options: sentOptions(2, LIMITS.clickOptions).describe("The list as shown, top first."),
    })
    .check(choosesAnOption),
  logged: z.object({ ...loggedFields, ...fields, options: loggedOptions }).check(choosesAnOption),
  resolve: resolveOptions,
  options: ({ options }) => options,
  evidence: ({ chosen }, { options }) =>
    options.flatMap((worse, place): Evidence[] => {
      const attention = TUNING.readOn ** Math.max(0, place - chosen);
      if (place === chosen || attention < LEAST_ATTENTION) return [];
      return [{ kind: "pick", better: options[chosen], worse, attention }];
    }),
});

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

const fields = {
  type: z.literal("choice"),
  chosen: z.int().min(0).nullable().describe('Counts from 0. Null is "none of these".'),
  noneOffered: z
    .boolean()
    .optional()
    .describe('Whether "none of these" was on offer. By default, true if the user ever took it.'),
  strength: z.enum(["slight", "strong"]).optional().describe("How clearly the chosen option won."),
};

export const choice = answerKind({
  sent: z
    .strictObject({ ...sentFields, ...fields, options: sentOptions(2, LIMITS.options) })
    .check(choosesAnOption)
    .refine(({ chosen, noneOffered }) => chosen !== null || noneOffered !== false, {
      error: "cannot be false when chosen is null",
      path: ["noneOffered"],
    }),
  logged: z.object({ ...loggedFields, ...fields, options: loggedOptions }).check(choosesAnOption),
  resolve: resolveOptions,
  options: ({ options }) => options,
  // ARNAULD eq. 3: the chosen option must outscore each option that was passed over.
  evidence({ chosen, noneOffered, strength }, { options, average, knowsNone }) {
    const offersNone = chosen === null || (noneOffered ?? knowsNone);
    const offered = offersNone ? [...options, average("none")] : options;
    const winner = offered[chosen ?? options.length];
    const losers = offered.filter((option) => option !== winner);
    const picks = losers.map((worse): Evidence => ({ kind: "pick", better: winner, worse }));
    const { strongGap: gap, vagueness } = TUNING;
    const sizes = losers.flatMap((loser): Evidence[] => {
      if (strength === "strong")
        return [{ kind: "prefer", better: winner, worse: loser, spreads: -gap, vagueness }];
      // Of several losers, any one may have been the close one.
      if (strength === "slight" && losers.length === 1)
        return [{ kind: "prefer", better: loser, worse: winner, spreads: gap, vagueness }];
      return [];
    });
    return [...picks, ...sizes];
  },
});

import { z } from "zod";
import { resolveOption, seenOptionSchema, shownOptionSchema } from "../model/options.ts";
import { answerKind, loggedFields, neighbours, sentFields } from "./kind.ts";

const type = z.enum(["like", "dislike"]);

/** A liked item beats "none of these", and a disliked one loses to it. */
export const like = answerKind({
  sent: z.strictObject({ ...sentFields, type, item: shownOptionSchema }),
  logged: z.object({ ...loggedFields, type, item: seenOptionSchema }),
  resolve: (input, setting, path) => ({
    ...input,
    item: resolveOption(setting, input.item, [...path, "item"]),
  }),
  options: ({ item }) => [item],
  evidence: ({ type }, { options: [item], average }) =>
    neighbours("prefer", type === "like" ? [item, average("none")] : [average("none"), item]),
});

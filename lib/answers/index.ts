import { z } from "zod";
import type { SeenOption } from "../model/options.ts";
import { choice } from "./choice.ts";
import { click } from "./click.ts";
import { critique } from "./critique.ts";
import type { AnswerKind } from "./kind.ts";
import { like } from "./like.ts";
import { ranking, skip, tie } from "./lists.ts";
import { rating } from "./rating.ts";
import { slider, sliderReset } from "./slider.ts";

const KINDS = [choice, tie, skip, ranking, critique, like, rating, click, slider, sliderReset];

type Kind = (typeof KINDS)[number];

function unionWith<Base, Extra extends z.ZodRawShape>(form: "sent" | "logged", extra: Extra) {
  const schemas = KINDS.map((kind) =>
    (kind[form] as z.ZodObject).safeExtend(extra as z.ZodRawShape),
  );
  const union: z.ZodType = z.discriminatedUnion("type", schemas as never);
  return union as z.ZodType<Base & z.infer<z.ZodObject<Extra>>>;
}

/** An answer as a client sends it, with `extra` fields. */
export function sentAnswerSchema<Extra extends z.ZodRawShape>(extra: Extra) {
  return unionWith<z.infer<Kind["sent"]>, Extra>("sent", extra);
}

/** Only the shape. The values need not suit the model, which may have changed since. */
export const loggedAnswerSchema = z.discriminatedUnion(
  "type",
  KINDS.map(({ logged }) => logged) as [Kind["logged"], ...Kind["logged"][]],
);

/** An answer as the log keeps it, with `extra` fields. */
export function loggedAnswerWith<Extra extends z.ZodRawShape>(extra: Extra) {
  return unionWith<Answer, Extra>("logged", extra);
}

/** A checked answer, with its id. */
export type AnswerInput = z.infer<Kind["sent"]> & { id: string };
export type Answer = z.infer<typeof loggedAnswerSchema>;

type AnyKind = AnswerKind<z.ZodType<Omit<AnswerInput, "id">>, z.ZodType<Answer>>;

const BY_TYPE = new Map(
  KINDS.flatMap((kind) =>
    Array.from(kind.sent.shape.type._zod.values, (type) => [type, kind as unknown as AnyKind]),
  ),
);

export function kindOf({ type }: Pick<Answer, "type">): AnyKind {
  return BY_TYPE.get(type) as AnyKind;
}

/** Empty for an answer that is about no option. */
export function shownOptions(answer: Answer): readonly SeenOption[] {
  return kindOf(answer).options(answer);
}

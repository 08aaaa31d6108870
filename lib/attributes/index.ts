import { z } from "zod";
import { boolean } from "./boolean.ts";
import { category } from "./category.ts";
import type { Field } from "./kind.ts";
import { number } from "./number.ts";
import { tags } from "./tags.ts";

/** By `type`. */
const KINDS = { number, boolean, category, tags };

type Schema = (typeof KINDS)[keyof typeof KINDS]["schema"];

export const attributeSchema = z
  .discriminatedUnion(
    "type",
    Object.values(KINDS).map(({ schema }) => schema) as [Schema, ...Schema[]],
  )
  .meta({ id: "Attribute" });

export type Attribute = z.infer<typeof attributeSchema>;

const made = new WeakMap<readonly Attribute[], readonly Field[]>();

/** A model and all its catalogs share one set. */
export function fieldsOf(attributes: readonly Attribute[]): readonly Field[] {
  const fields =
    made.get(attributes) ?? attributes.map((each) => KINDS[each.type].field(each as never));
  made.set(attributes, fields);
  return fields;
}

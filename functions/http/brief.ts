// Short replies for small devices: `?fields=` and `Prefer: return=minimal`.

import { z } from "@hono/zod-openapi";
import type { Option } from "../../lib/model/items.ts";
import { Problem, quote, quoteList } from "../../lib/problem.ts";
import { roles } from "../../lib/stages/roles.ts";
import type { AppContext } from "./env.ts";

/** The fields to keep. An empty one keeps the whole value. */
type Mask = Map<string, Mask>;

/** What a single-precision float holds. */
const DIGITS = 6;

function unwrap(schema: z.ZodType): z.ZodType {
  if (schema instanceof z.ZodPipe) return unwrap(schema.out as z.ZodType);
  // The only union in a reply that has fields is a question or null.
  if (schema instanceof z.ZodUnion) return unwrap(schema.options[0] as z.ZodType);
  return "unwrap" in schema ? unwrap((schema as z.ZodOptional<z.ZodType>).unwrap()) : schema;
}

/** Nothing, for an object that is keyed by a customer's names. */
function shapeOf(schema: z.ZodType): Record<string, z.ZodType> | undefined {
  const inner = unwrap(schema);
  return inner instanceof z.ZodObject ? inner.shape : undefined;
}

/** Checked before the request is acted on. Below an object keyed by names, any name will do. */
function toMask(fields: string, reply: z.ZodType): Mask {
  const whole: Mask = new Map();
  const paths = fields.split(",").map((path) => path.trim().split("."));
  // Longest first, so that a field that is asked for whole overrides its parts.
  for (const path of paths.sort((left, right) => right.length - left.length)) {
    let mask = whole;
    let schema: z.ZodType | undefined = reply;
    for (const name of path) {
      const shape: Record<string, z.ZodType> | undefined = schema && shapeOf(schema);
      if (shape && !Object.hasOwn(shape, name)) {
        const detail = `${quote(name)} is not a field here; use ${quoteList(Object.keys(shape))}`;
        throw new Problem("invalid", detail, ["fields"]);
      }
      schema = shape?.[name];
      if (!mask.has(name)) mask.set(name, new Map());
      mask = mask.get(name) as Mask;
    }
    mask.clear();
  }
  return whole;
}

function mapFields(value: unknown, change: (field: unknown, name: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((each) => mapFields(each, change));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [
      name,
      each === undefined ? each : change(each, name),
    ]),
  );
}

function select(value: unknown, mask: Mask): unknown {
  if (mask.size === 0) return value;
  return mapFields(value, (field, name) => {
    const inner = mask.get(name);
    return inner && select(field, inner);
  });
}

function round(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(DIGITS));
}

interface Owner {
  readonly id?: unknown;
  readonly node?: unknown;
}

/** An item's id stands for it in an answer. Any other option must go back with its values. */
function shortOption(option: Owner & { whole?: true; meta?: unknown }, isItem: boolean): unknown {
  const { meta: _meta, ...rest } = option;
  return isItem && !option.whole ? { id: option.id } : rest;
}

/**
 * Cuts by the roles of the schema's fields. What `?fields=` names is kept. `inline` has the ids of
 * options that are not the catalog's.
 */
function minimize(
  value: unknown,
  schema: z.ZodType | undefined,
  kept: Mask | undefined,
  inline: ReadonlySet<unknown>,
): unknown {
  if (Array.isArray(value)) return value.map((each) => minimize(each, schema, kept, inline));
  if (typeof value === "number") return round(value);
  const shape = schema && shapeOf(schema);
  return mapFields(value, (field, name) => {
    const [inner, owner] = [kept?.get(name), value as Owner];
    const role = shape && roles.get(shape[name]);
    if (!inner && (role === "display" || (role === "name" && owner.id != null))) return undefined;
    if (role === "verbatim" || (role && inner)) return field;
    if (role !== "options") return minimize(field, shape?.[name], inner, inline);
    const isItem = ({ id }: Owner): boolean => owner.node === undefined && !inline.has(id);
    return (field as Owner[]).map((option) => shortOption(option, isItem(option)));
  });
}

function inlineIds(sent: unknown): Set<unknown> {
  type Listing = { items?: Option[]; next?: Listing };
  const bodies = [(sent ?? []) as Listing | Listing[]].flat();
  const items = bodies.flatMap((body) => body.next?.items ?? body.items ?? []);
  return new Set([undefined, ...items.map((item) => typeof item === "object" && item.id)]);
}

/** Gives what cuts a reply as short as the request asks. */
export function shortener(context: AppContext, schema: z.ZodType) {
  const fields = context.req.query("fields");
  const mask = fields ? toMask(fields, schema) : undefined;
  const isMinimal = /\breturn="?minimal\b/i.test(context.req.header("Prefer") ?? "");
  if (context.req.method !== "POST") context.header("Vary", "Prefer", { append: true });
  return (whole: unknown, body: unknown): unknown => {
    if (isMinimal) context.header("Preference-Applied", "return=minimal");
    const reply = isMinimal ? minimize(whole, schema, mask, inlineIds(body)) : whole;
    return mask ? select(reply, mask) : reply;
  };
}

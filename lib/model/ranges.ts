import { LIMITS } from "../limits.ts";
import type { Attribute, ModelDefinition, Range } from "./definition.ts";
import { own } from "./fields.ts";
import type { InlineOption } from "./items.ts";

/**
 * The lowest and highest value that items have had, for each number without a `range`. These only
 * widen, so deleting an item changes nobody's weights.
 */
export type ObservedRanges = Readonly<Record<string, Range>>;

export function rangeOf(attribute: Attribute, observed: ObservedRanges): Range | undefined {
  if (attribute.type !== "number") return undefined;
  return attribute.range ?? own(observed, attribute.name);
}

/** The range that sets a number's scale, where one is known. */
export function scaleOf(attribute: Attribute, observed: ObservedRanges): Range | undefined {
  const range = rangeOf(attribute, observed);
  return range && range[1] - range[0] >= LIMITS.narrowestRange ? range : undefined;
}

function unscaled(definition: ModelDefinition): Attribute[] {
  return definition.attributes.filter((each) => each.type === "number" && !each.range);
}

/** The ranges that these rows reach beyond, as they are with them. */
export function widenedRanges(
  definition: ModelDefinition,
  observed: ObservedRanges,
  rows: readonly Pick<InlineOption, "values" | "missing">[],
): ObservedRanges {
  const widened: Record<string, Range> = {};
  for (const attribute of unscaled(definition)) {
    const { name } = attribute;
    const before = rangeOf(attribute, observed) ?? [Infinity, -Infinity];
    let [low, high] = before;
    for (const { values, missing } of rows) {
      const value = missing?.includes(name) ? undefined : (own(values, name) ?? attribute.default);
      if (typeof value !== "number") continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
    if (low < before[0] || high > before[1]) widened[name] = [low, high];
  }
  return widened;
}

/** The ranges that a new definition no longer states. They go on as if items had had them. */
export function droppedRanges(previous: ModelDefinition, next: ModelDefinition): ObservedRanges {
  const stated = ({ attributes }: ModelDefinition): [string, Range][] =>
    attributes.flatMap((each) =>
      each.type === "number" && each.range ? [[each.name, each.range]] : [],
    );
  const kept = new Map(stated(next));
  return Object.fromEntries(stated(previous).filter(([name]) => !kept.has(name)));
}

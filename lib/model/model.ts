import { LIMITS } from "../limits.ts";
import { Problem, quote, quoteList } from "../problem.ts";
import type { Attribute, ModelDefinition } from "./definition.ts";
import { createEncoding, type Encoding } from "./encoding.ts";
import { createPrior, type Prior } from "./prior.ts";
import { type ObservedRanges, scaleOf } from "./ranges.ts";

/** A definition, checked and laid out as factors. */
export interface Model {
  readonly definition: ModelDefinition;
  readonly observed: ObservedRanges;
  readonly encodings: readonly Encoding[];
  readonly byName: ReadonlyMap<string, Encoding>;
  readonly factorCount: number;
  /** Per factor: true where a stated direction keeps the weight at or above zero. */
  readonly directed: readonly boolean[];
  readonly prior: Prior;
}

export function createModel(definition: ModelDefinition, observed: ObservedRanges = {}): Model {
  const byName = new Map<string, Encoding>();
  const directed: boolean[] = [];
  definition.attributes.forEach((attribute, index) => {
    const { name, better } = attribute;
    if (byName.has(name)) {
      const detail = `${quote(name)} is used twice; give each attribute its own name`;
      throw new Problem("invalid", detail, ["attributes", index, "name"]);
    }
    checkCategory(attribute, index);
    const range = scaleOf(attribute, observed);
    const encoding = createEncoding(attribute, directed.length, range);
    byName.set(name, encoding);
    while (directed.length < encoding.end) directed.push(better !== undefined);
  });
  if (directed.length > LIMITS.factors) {
    const detail = `these make ${directed.length} factors, one for each number, boolean and category value; keep to ${LIMITS.factors}`;
    throw new Problem("invalid", detail, ["attributes"]);
  }
  return {
    definition,
    observed,
    encodings: [...byName.values()],
    byName,
    factorCount: directed.length,
    directed,
    prior: createPrior(definition.prior, byName, directed),
  };
}

function checkCategory(attribute: Attribute, index: number): void {
  if (attribute.type !== "category") return;
  const { values } = attribute;
  const repeat = values.findIndex((value, position) => values.indexOf(value) !== position);
  if (repeat >= 0) {
    const detail = `${quote(values[repeat])} is listed twice; list each value once`;
    throw new Problem("invalid", detail, ["attributes", index, "values", repeat]);
  }
  if (attribute.default !== undefined && !values.includes(attribute.default)) {
    const detail = `must be one of ${quoteList(values)}`;
    throw new Problem("invalid", detail, ["attributes", index, "default"]);
  }
}

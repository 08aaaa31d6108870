import { LIMITS } from "../limits.ts";
import { type Path, Problem, quote, quoteList } from "../problem.ts";
import type { Attribute, ContextDefinition, ModelDefinition } from "./definition.ts";
import { createEncoding, type Encoding } from "./encoding.ts";
import { createPrior, type Prior } from "./prior.ts";
import { type ObservedRanges, scaleOf } from "./ranges.ts";

/** A definition, checked and laid out as factors. */
export interface Model {
  readonly definition: ModelDefinition;
  readonly observed: ObservedRanges;
  readonly contexts: readonly ContextDefinition[];
  readonly encodings: readonly Encoding[];
  readonly byName: ReadonlyMap<string, Encoding>;
  /** The attributes' factors, and a last one for "none of these". */
  readonly factorCount: number;
  /** Per factor: true where a stated direction keeps the weight at or above zero. */
  readonly directed: readonly boolean[];
  readonly prior: Prior;
}

export function createModel(definition: ModelDefinition, observed: ObservedRanges = {}): Model {
  const { attributes, contexts = [] } = definition;
  checkNames(attributes, "attributes");
  checkNames(contexts, "contexts");
  const directed: boolean[] = [];
  const encodings = attributes.map((attribute, index) => {
    checkDefault(attribute, ["attributes", index, "default"]);
    const by = findContext(contexts, attribute, ["attributes", index, "by"]);
    const encoding = createEncoding(attribute, directed.length, by, scaleOf(attribute, observed));
    const end = encoding.start + encoding.blocks * encoding.width;
    if (end > LIMITS.factors) {
      const detail = `these make over ${LIMITS.factors} factors: one for each number, boolean and category value, in each context that it varies by`;
      throw new Problem("invalid", detail, ["attributes"]);
    }
    while (directed.length < end) directed.push(attribute.better !== undefined);
    return encoding;
  });
  directed.push(false);
  const byName = new Map(encodings.map((encoding) => [encoding.attribute.name, encoding]));
  const prior = createPrior(definition.prior, byName, directed);
  return {
    definition,
    observed,
    contexts,
    encodings,
    byName,
    factorCount: directed.length,
    directed,
    prior,
  };
}

function checkDistinct(names: readonly string[], pathTo: (index: number) => Path): void {
  const repeat = names.findIndex((name, index) => names.indexOf(name) !== index);
  if (repeat < 0) return;
  throw new Problem(
    "invalid",
    `${quote(names[repeat])} is listed twice; list it once`,
    pathTo(repeat),
  );
}

function checkNames(entries: readonly (Attribute | ContextDefinition)[], field: string): void {
  checkDistinct(
    entries.map(({ name }) => name),
    (index) => [field, index, "name"],
  );
  entries.forEach((entry, index) => {
    if ("values" in entry)
      checkDistinct(entry.values, (position) => [field, index, "values", position]);
  });
}

function checkDefault(attribute: Attribute, path: Path): void {
  if (attribute.type !== "category" || attribute.default === undefined) return;
  if (attribute.values.includes(attribute.default)) return;
  throw new Problem("invalid", `must be one of ${quoteList(attribute.values)}`, path);
}

function findContext(
  contexts: readonly ContextDefinition[],
  { by }: Attribute,
  path: Path,
): ContextDefinition | undefined {
  const context = contexts.find(({ name }) => name === by);
  if (context || by === undefined) return context;
  throw new Problem(
    "invalid",
    `${quote(by)} is not among the model's "contexts"; declare it there`,
    path,
  );
}

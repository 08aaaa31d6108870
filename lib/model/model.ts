import { fieldsOf } from "../attributes/index.ts";
import type { Field } from "../attributes/kind.ts";
import { LIMITS } from "../limits.ts";
import { Problem, quote } from "../problem.ts";
import type { ContextDefinition, ModelDefinition } from "./definition.ts";
import type { Encoding, LabelGroup } from "./encoding.ts";
import { own } from "./fields.ts";
import { createPrior, type Prior } from "./prior.ts";
import { NO_SCALES, type Scales } from "./scales.ts";

/** The factors that no item has. They come after the attributes' own. */
export interface Slots {
  /** How far "none of these", and so the bar for a like, lies above an average item. */
  readonly none: number;
  /** How far an item that earns a middling rating lies above an average one. */
  readonly level: number;
  /** How far the top rating lies above that. */
  readonly spread: number;
}

/** A definition, checked and laid out as factors. */
export interface Model {
  readonly definition: ModelDefinition;
  readonly scales: Scales;
  readonly contexts: readonly ContextDefinition[];
  /** In the order of the attributes. */
  readonly fields: ReadonlyMap<string, Field>;
  readonly encodings: readonly Encoding[];
  readonly groups: readonly LabelGroup[];
  readonly slots: Slots;
  /** The attributes' factors, and then the slots. */
  readonly factorCount: number;
  /** Per factor: true where a stated direction keeps the weight at or above zero. */
  readonly directed: readonly boolean[];
  readonly prior: Prior;
}

/** A step's time grows with the square of the factors, so a model with many numbers bends each less. */
const MOST_BENDS = 64;

function findContext(
  contexts: readonly ContextDefinition[],
  { attribute: { by } }: Field,
  column: number,
): ContextDefinition | undefined {
  const context = contexts.find(({ name }) => name === by);
  if (context || by === undefined) return context;
  const detail = `${quote(by)} is not among the model's "contexts"; declare it there`;
  throw new Problem("invalid", detail, ["attributes", column, "by"]);
}

function encode(definition: ModelDefinition, scales: Scales, bends: number): Encoding[] {
  let end = 0;
  return fieldsOf(definition.attributes).flatMap((field, column) => {
    if (field.isSparse) return [];
    const { name } = field.attribute;
    const by = findContext(definition.contexts ?? [], field, column);
    const basis = field.basis(own(scales.attributes, name), bends);
    const [start, blocks] = [end, by?.values.length ?? 1];
    end += blocks * basis.factors.length;
    if (bends === 0 && end > LIMITS.factors) {
      const detail = `these make over ${LIMITS.factors} factors: one for each number, boolean and listed category value, in each context that it varies by`;
      throw new Problem("invalid", detail, ["attributes"]);
    }
    return { ...basis, name, field, column, start, blocks, by, occurrence: 1 };
  });
}

function directedOf(encodings: readonly Encoding[]): boolean[] {
  return encodings.flatMap(({ factors, blocks }) =>
    Array.from({ length: blocks }, () => factors.map(({ directed }) => directed)).flat(),
  );
}

/** With as many bends for each curve as there is room for. */
function encodeCurves(definition: ModelDefinition, scales: Scales): Encoding[] {
  let encodings = encode(definition, scales, 0);
  const straight = directedOf(encodings).length;
  for (let bends = 1; ; bends++) {
    const bent = encode(definition, scales, bends);
    const count = directedOf(bent).length;
    if (count === directedOf(encodings).length || count > straight + MOST_BENDS) return encodings;
    encodings = bent;
  }
}

function groupsOf({ attributes, appeal = true }: ModelDefinition, scales: Scales): LabelGroup[] {
  const groups = fieldsOf(attributes).flatMap((field, column): LabelGroup[] => {
    const { name } = field.attribute;
    return field.isSparse ? [{ name, field, column, scale: own(scales.attributes, name) }] : [];
  });
  if (!appeal || (scales.source !== "items" && attributes.length > 0)) return groups;
  let name = "appeal";
  while (attributes.some((each) => each.name === name)) name = `_${name}`;
  return [...groups, { name }];
}

export function createModel(definition: ModelDefinition, scales: Scales = NO_SCALES): Model {
  if (definition.attributes.length === 0 && definition.appeal === false) {
    const detail = "cannot be false with no attributes, since nothing would tell items apart";
    throw new Problem("invalid", detail, ["appeal"]);
  }
  const encodings = encodeCurves(definition, scales);
  const first = directedOf(encodings).length;
  const layout = {
    definition,
    scales,
    contexts: definition.contexts ?? [],
    fields: new Map(fieldsOf(definition.attributes).map((each) => [each.attribute.name, each])),
    encodings,
    groups: groupsOf(definition, scales),
    slots: { none: first, level: first + 1, spread: first + 2 },
    factorCount: first + 3,
    directed: [...directedOf(encodings), false, false, false],
  };
  return { ...layout, prior: createPrior(layout) };
}

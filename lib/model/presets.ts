import { LIMITS } from "../limits.ts";
import { type Path, Problem, quote, quoteList } from "../problem.ts";
import { type Encoding, toFactorWeights } from "./encoding.ts";
import { own } from "./fields.ts";
import type { Model } from "./model.ts";
import { findField } from "./values.ts";

export interface Presets {
  /** By factor. */
  readonly weights: Map<number, number>;
  /** For each group, by label. */
  readonly labels: Map<string, number>[];
}

const ROOT = ["prior", "weights"];

export function readPresets(model: Omit<Model, "prior">): Presets {
  const given = model.definition.prior?.weights ?? {};
  for (const name of Object.keys(given)) findField(model, name, ROOT);
  const weights = new Map<number, number>();
  for (const encoding of model.encodings) {
    const { name, by, start, factors } = encoding;
    const [weight, path] = [own(given, name), [...ROOT, name]];
    if (weight === undefined) continue;
    const blocks = by ? entriesOf(weight, path, by.values) : [{ key: "", entry: weight, path }];
    for (const { key, entry, path } of blocks) {
      const first = start + (by?.values.indexOf(key) ?? 0) * factors.length;
      for (const [k, each] of readBlock(encoding, entry, path).entries())
        weights.set(first + k, each);
    }
  }
  const labels = model.groups.map(({ name }) => {
    const entries = entriesOf(own(given, name) ?? {}, [...ROOT, name]);
    return new Map(entries.map(({ key, entry, path }) => [key, readNumber(entry, path)]));
  });
  return { weights, labels };
}

function readBlock(encoding: Encoding, weight: unknown, path: Path): number[] {
  const { levels, attribute } = encoding.field;
  const natural = levels?.map(() => 0) ?? [readNumber(weight, path)];
  for (const each of levels ? entriesOf(weight, path, levels) : [])
    natural[levels?.indexOf(each.key) ?? 0] = readNumber(each.entry, each.path);
  const weights = toFactorWeights(encoding, natural);
  if (attribute.better && weights.some((each) => each < 0)) {
    const detail = `goes against "better": "${attribute.better}"; reverse it, or drop "better"`;
    throw new Problem("invalid", detail, path);
  }
  return weights;
}

/** Without `keys`, any will do. */
function entriesOf(
  weight: unknown,
  path: Path,
  keys?: readonly string[],
): { key: string; entry: unknown; path: Path }[] {
  if (typeof weight !== "object" || weight === null || Array.isArray(weight)) {
    const detail = `must be an object with weights for ${keys ? quoteList(keys) : "its values"}`;
    throw new Problem("invalid", detail, path);
  }
  return Object.entries(weight).map(([key, entry]) => {
    if (keys && !keys.includes(key))
      throw new Problem("invalid", `is not one of ${quoteList(keys)}`, [...path, key]);
    return { key, entry, path: [...path, key] };
  });
}

function readNumber(weight: unknown, path: Path): number {
  if (typeof weight === "number" && Math.abs(weight) <= LIMITS.magnitude) return weight;
  const detail = `must be a number within ±${LIMITS.magnitude.toExponential()}, not ${quote(weight)}`;
  throw new Problem("invalid", detail, path);
}

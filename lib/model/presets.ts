import { LIMITS } from "../limits.ts";
import { type Path, Problem, quote, quoteList } from "../problem.ts";
import type { Weights } from "./definition.ts";
import { type Encoding, toFactorWeights } from "./encoding.ts";
import { findEncoding } from "./values.ts";

/** The preset weights, by factor. */
export function readPresets(
  weights: Weights,
  byName: ReadonlyMap<string, Encoding>,
): Map<number, number> {
  const presets = new Map<number, number>();
  const root = ["prior", "weights"];
  for (const [name, weight] of Object.entries(weights)) {
    const encoding = findEncoding(byName, name, root);
    const { by, start, width } = encoding;
    const blocks = by
      ? entriesByPosition(by.values, weight, [...root, name])
      : [{ position: 0, entry: weight, path: [...root, name] }];
    for (const { position, entry, path } of blocks) {
      readBlock(encoding, entry, path).forEach((each, k) => {
        presets.set(start + position * width + k, each);
      });
    }
  }
  return presets;
}

function readBlock(encoding: Encoding, weight: unknown, path: Path): number[] {
  const { attribute } = encoding;
  const natural =
    attribute.type === "category"
      ? readLevels(attribute.values, weight, path)
      : [readNumber(weight, path)];
  const weights = toFactorWeights(encoding, natural);
  if (attribute.better && weights.some((each) => each < 0)) {
    throw new Problem(
      "invalid",
      `goes against "better": "${attribute.better}"; reverse it, or drop "better"`,
      path,
    );
  }
  return weights;
}

function readLevels(values: readonly string[], weight: unknown, path: Path): number[] {
  const levels = values.map(() => 0);
  for (const each of entriesByPosition(values, weight, path))
    levels[each.position] = readNumber(each.entry, each.path);
  return levels;
}

function entriesByPosition(
  values: readonly string[],
  weight: unknown,
  path: Path,
): { position: number; entry: unknown; path: Path }[] {
  if (typeof weight !== "object" || weight === null || Array.isArray(weight)) {
    throw new Problem("invalid", `must be an object with weights for ${quoteList(values)}`, path);
  }
  return Object.entries(weight).map(([value, entry]) => {
    const position = values.indexOf(value);
    if (position < 0)
      throw new Problem("invalid", `is not one of ${quoteList(values)}`, [...path, value]);
    return { position, entry, path: [...path, value] };
  });
}

function readNumber(weight: unknown, path: Path): number {
  if (typeof weight === "number" && Math.abs(weight) <= LIMITS.magnitude) return weight;
  const detail = `must be a number within ±${LIMITS.magnitude.toExponential()}, not ${quote(weight)}`;
  throw new Problem("invalid", detail, path);
}

// A model with no items knows its values only from the options that its users met, as in a study.
import { type Answer, shownOptions } from "../../answers/index.ts";
import { sum } from "../../math/vector.ts";
import { Catalog } from "../../model/catalog.ts";
import { momentsOf } from "../../model/encoding.ts";
import type { Model } from "../../model/model.ts";
import { scalesOf } from "../../model/scales.ts";
import { shownFeatures } from "../constraints.ts";
import { type Population, withScales } from "./population.ts";

/** A stated range stands, unless the options keep to less than this share of it. */
const NARROW = 0.5;
/** Or unless they have at most this many values. A curve then joins those, and has no peak between them. */
const FEW_LEVELS = 8;

export function measureSeen(
  plain: Model,
  answers: readonly Answer[],
): Pick<Population, "scales" | "occurrences"> {
  if (plain.scales.source !== "ranges") return {};
  const options = answers
    .flatMap(shownOptions)
    .flatMap((each) => ("whole" in each ? [] : { values: each.values }));
  const seen = Catalog.of(plain.definition.attributes, options);
  const scales = Object.fromEntries(
    Object.entries(scalesOf(seen).attributes).filter(([name, { quantiles, width = Infinity }]) => {
      const encoding = plain.encodings.find((each) => each.name === name);
      if (!quantiles) return true;
      if (!encoding?.isScaled) return width < Infinity;
      const [low, high] = encoding.ends;
      const levels = new Set(seen.column(encoding.column));
      const isDesigned = levels.size <= FEW_LEVELS && levels.has(low) && levels.has(high);
      return isDesigned || width < NARROW * (high - low);
    }),
  );
  const model = withScales(plain, { scales });
  const pairs = answers
    .map((answer) => shownFeatures(model, answer))
    .filter(({ length }) => length > 1);
  const occurrences = model.encodings.map((encoding): [string, number] => {
    const { name, start, blocks, factors } = encoding;
    const straight = [...factors.keys()].filter((k) => factors[k].bend === undefined);
    const expected = 2 * sum(straight.map((k) => momentsOf(encoding, factors[k].curve)[1] ** 2));
    let squares = 0;
    for (const [first, second] of pairs)
      for (let block = 0, at = start; block < blocks; block++, at += factors.length)
        for (const k of straight)
          squares += (first.factors[at + k] - second.factors[at + k]) ** 2 || 0;
    return [
      name,
      expected > 0 && pairs.length > 0 ? Math.sqrt(squares / pairs.length / expected) : 1,
    ];
  });
  return { scales, occurrences: Object.fromEntries(occurrences) };
}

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

export function measureSeen(
  plain: Model,
  answers: readonly Answer[],
): Pick<Population, "scales" | "occurrences"> {
  if (plain.scales.source !== "ranges") return {};
  const options = answers
    .flatMap(shownOptions)
    .flatMap((each) => ("whole" in each ? [] : { values: each.values }));
  const measured = scalesOf(Catalog.of(plain.definition.attributes, options)).attributes;
  const scales = Object.fromEntries(
    Object.entries(measured).filter(([name, { quantiles, width = Infinity }]) => {
      const { isScaled, ends = [0, 0] } = plain.encodings.find((each) => each.name === name) ?? {};
      return !quantiles || (isScaled ? width < NARROW * (ends[1] - ends[0]) : width < Infinity);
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

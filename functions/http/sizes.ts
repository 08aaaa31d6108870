// Limits on what a request makes of a model's contents, which its schema alone cannot judge.
import { LIMITS } from "../../lib/limits.ts";
import { sum } from "../../lib/math/vector.ts";
import { type Catalog, itemCapacity } from "../../lib/model/catalog.ts";
import type { ModelDefinition } from "../../lib/model/definition.ts";
import { Problem } from "../../lib/problem.ts";

/** Characters of a ranked item beside its id and its meta, and of a share beside its name. */
const CHARACTERS = { item: 70, share: 24 };
/** A reply is objects, then a string, and then UTF-8. */
const REPLY_COPIES = 3;
/** This many rows fit beside any catalog, whatever their `meta`. */
export const SHORT_RANKING = 100;

export function checkRanking(
  {
    definition,
    itemCount,
    catalogBytes,
  }: { definition: ModelDefinition; itemCount: number; catalogBytes: number },
  { size }: Pick<Catalog, "size">,
  { limit = size, explain = false }: { limit?: number | undefined; explain?: boolean | undefined },
): void {
  const rows = Math.min(limit, size);
  if (rows <= SHORT_RANKING) return;
  const { attributes } = definition;
  const shares = explain ? sum(attributes.map(({ name }) => name.length + CHARACTERS.share)) : 0;
  const perRow = CHARACTERS.item + shares + catalogBytes / Math.max(1, itemCount);
  const held = catalogBytes + Float64Array.BYTES_PER_ELEMENT * itemCount * attributes.length;
  const room = (LIMITS.rankingBytes - held / REPLY_COPIES) / perRow;
  const most = Math.floor(Math.min(room, (LIMITS.rankingMeta * itemCount) / catalogBytes || room));
  if (rows > most) {
    const detail = `A reply has room for ${most} of these items. Set a lower "limit"${explain ? ', or leave out "explain"' : ""}.`;
    throw new Problem("too-large", detail);
  }
}

export function checkAnswers({ attributes }: ModelDefinition, answers: readonly object[]): void {
  const options = sum(answers.map((each) => ("options" in each ? (each.options as []).length : 2)));
  if (options * attributes.length <= LIMITS.answerCells) return;
  const detail = `These answers hold over ${LIMITS.answerCells} values, as options times attributes. Send fewer answers at a time.`;
  throw new Problem("too-large", detail);
}

export function checkConstituents(
  definition: ModelDefinition,
  constituents: readonly { options: readonly unknown[] }[],
): void {
  const most = itemCapacity(definition);
  if (sum(constituents.map(({ options }) => options.length)) <= most) return;
  throw new Problem(
    "too-large",
    `These constituents have over ${most} options in all. List fewer candidates.`,
  );
}

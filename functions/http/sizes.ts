// Limits on what a request makes of a model's contents, which its schema alone cannot judge.

import type { Submission } from "../../lib/answers/identify.ts";
import { LIMITS } from "../../lib/limits.ts";
import { sum } from "../../lib/math/vector.ts";
import { type Catalog, itemCapacity } from "../../lib/model/catalog.ts";
import type { ModelDefinition } from "../../lib/model/definition.ts";
import { Problem } from "../../lib/problem.ts";
import type { QuestionInput } from "../../lib/stages/question.ts";
import { makeRoom } from "../../lib/store/cache.ts";
import type { ModelRow } from "../../lib/store/schema.ts";

/** Characters of a ranked item beside its id and its meta, and of a share beside its name. */
const CHARACTERS = { item: 70, share: 24 };
/** A reply is objects, then a string, and then UTF-8. */
const REPLY_COPIES = 3;
/** What an object, an array and a key in `meta` count as. Parsed, they take far more than their text. */
const PARSED: Record<string, number> = { "{": 16, "[": 16, ":": 8 };
/** This many rows fit beside any catalog, whatever their `meta`. */
const SHORT_RANKING = 100;

/** A listed value with what scoring adds to it, and one in an answer with its text. */
const BYTES_PER = { listed: 10, answered: 64 };

function heldBy({ definition, itemCount, catalogBytes }: ModelRow): number {
  return catalogBytes + Float64Array.BYTES_PER_ELEMENT * itemCount * definition.attributes.length;
}

/** Just after the catalog is loaded, so that it is the one entry of the cache that stays. */
export function checkListed(stored: ModelRow, items: readonly unknown[] = []): void {
  const perItem = BYTES_PER.listed * stored.definition.attributes.length;
  const most = Math.floor((LIMITS.listingBytes - heldBy(stored)) / perItem);
  if (items.length > most) {
    const detail = `beside this catalog, a request has room to list ${most} items; list fewer, or use "where" and "exclude"`;
    throw new Problem("too-large", detail, ["items"]);
  }
  makeRoom(perItem * items.length, 1);
}

/** `catalog` has the rows. It is the model's, or one that the request lists. */
export function checkRanking(
  stored: ModelRow,
  catalog: Catalog,
  rows: ArrayLike<number>,
  { explain = false, values = false }: { explain?: boolean; values?: boolean } = {},
): void {
  if (rows.length <= SHORT_RANKING) return;
  const { attributes } = stored.definition;
  const named = sum(attributes.map(({ name }) => name.length + CHARACTERS.share));
  const perRow = CHARACTERS.item + (Number(explain) + Number(values)) * named;
  const room = LIMITS.rankingBytes - heldBy(stored) / REPLY_COPIES;
  for (let at = 0, own = 0; at < rows.length; at++) {
    const meta = catalog.metaTextAt(rows[at]);
    own += meta.length + (catalog.ids[rows[at]]?.length ?? 0);
    for (const mark of meta.match(/[{[:]/g) ?? []) own += PARSED[mark];
    if (at < SHORT_RANKING || (own <= LIMITS.rankingMeta && own + (at + 1) * perRow <= room))
      continue;
    const detail = `A reply has room for ${at} of these items. Set a lower "limit"${explain ? ', or leave out "explain"' : ""}.`;
    throw new Problem("too-large", detail);
  }
}

function checkAnswers({ attributes }: ModelDefinition, answers: readonly object[]): void {
  const options = sum(answers.map((each) => ("options" in each ? (each.options as []).length : 2)));
  if (options * attributes.length > LIMITS.answerCells) {
    const detail = `These answers hold over ${LIMITS.answerCells} values, as options times attributes. Send fewer answers at a time.`;
    throw new Problem("too-large", detail);
  }
  makeRoom(BYTES_PER.answered * options * attributes.length, 1);
}

export function checkConstituents(
  definition: ModelDefinition,
  constituents: readonly { options: readonly unknown[] }[] = [],
): void {
  const most = itemCapacity(definition);
  if (sum(constituents.map(({ options }) => options.length)) <= most) return;
  throw new Problem(
    "too-large",
    `These constituents have over ${most} options in all. List fewer candidates.`,
  );
}

/** Before anything is stored, so it takes in the ranking that a move with a list gets back. */
export function checkSubmission(
  stored: ModelRow,
  catalog: Catalog,
  { sent, next }: Submission<QuestionInput>,
): void {
  const inputs = sent.map(({ input }) => input);
  checkAnswers(stored.definition, inputs);
  checkConstituents(stored.definition, next?.request.constituents);
  for (const each of [...inputs, next?.request ?? {}])
    if ("items" in each) checkListed(stored, each.items as unknown[]);
  const last = inputs.at(-1);
  const listed = (last && "items" in last && last.items) || [];
  const rows = listed.map((item) => (typeof item === "string" ? catalog.rowOf(item) : -1) ?? -1);
  checkRanking(stored, catalog, rows);
}

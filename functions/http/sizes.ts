// Limits on what a request makes of a model's contents, which its schema alone cannot judge.
import type { Submission } from "../../lib/answers/identify.ts";
import { LIMITS } from "../../lib/limits.ts";
import { sum } from "../../lib/math/vector.ts";
import { itemCapacity } from "../../lib/model/catalog.ts";
import type { ModelDefinition } from "../../lib/model/definition.ts";
import { Problem } from "../../lib/problem.ts";
import type { QuestionInput } from "../../lib/stages/question.ts";

/** Characters of a ranked item beside its id and its meta, and of a share beside its name. */
const CHARACTERS = { item: 70, share: 24 };
/** A reply is objects, then a string, and then UTF-8. */
const REPLY_COPIES = 3;
/** This many rows fit beside any catalog, whatever their `meta`. */
const SHORT_RANKING = 100;

interface Sized {
  readonly definition: ModelDefinition;
  readonly itemCount: number;
  readonly catalogBytes: number;
}

export function checkRanking(
  { definition, itemCount, catalogBytes }: Sized,
  rows: number,
  { explain = false, values = false }: { explain?: boolean; values?: boolean },
): void {
  if (rows <= SHORT_RANKING) return;
  const { attributes } = definition;
  const named = sum(attributes.map(({ name }) => name.length + CHARACTERS.share));
  const shares = (Number(explain) + Number(values)) * named;
  const perRow = CHARACTERS.item + shares + catalogBytes / Math.max(1, itemCount);
  const held = catalogBytes + Float64Array.BYTES_PER_ELEMENT * itemCount * attributes.length;
  const room = (LIMITS.rankingBytes - held / REPLY_COPIES) / perRow;
  const most = Math.floor(Math.min(room, (LIMITS.rankingMeta * itemCount) / catalogBytes || room));
  if (rows > most) {
    const detail = `A reply has room for ${most} of these items. Set a lower "limit"${explain ? ', or leave out "explain"' : ""}.`;
    throw new Problem("too-large", detail);
  }
}

function checkAnswers({ attributes }: ModelDefinition, answers: readonly object[]): void {
  const options = sum(answers.map((each) => ("options" in each ? (each.options as []).length : 2)));
  if (options * attributes.length <= LIMITS.answerCells) return;
  const detail = `These answers hold over ${LIMITS.answerCells} values, as options times attributes. Send fewer answers at a time.`;
  throw new Problem("too-large", detail);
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
export function checkSubmission(stored: Sized, { sent, next }: Submission<QuestionInput>): void {
  const inputs = sent.map(({ input }) => input);
  checkAnswers(stored.definition, inputs);
  checkConstituents(stored.definition, next?.request.constituents);
  const last = inputs.at(-1);
  if (last && "items" in last) checkRanking(stored, last.items?.length ?? 0, {});
}

// Slider moves: making one, and finding again where it left the sliders.
import { z } from "zod";
import type { Candidates } from "../candidates/select.ts";
import { LIMITS } from "../limits.ts";
import { hashOf } from "../math/random.ts";
import type { Vector } from "../math/vector.ts";
import { type Context, contextSchema } from "../model/context.ts";
import { type Weight, weightsSchema } from "../model/definition.ts";
import { type Encoding, toFactorWeights } from "../model/encoding.ts";
import { own } from "../model/fields.ts";
import type { Model } from "../model/model.ts";
import { keyed } from "../model/weights.ts";
import { type Path, Problem, quote, quoteList } from "../problem.ts";
import { comparisonSchema, orientationsOf, tradeoffsAmong } from "./columns.ts";
import { moveSlider, SLIDER } from "./coupling.ts";
import { personalMatrix } from "./learning.ts";
import { activeFactors, currentSliders, type SavedPanel, type Slider } from "./panel.ts";

const type = z.literal("slider");
const byName = z.record(z.string(), z.number());

export const moveSchema = comparisonSchema.extend({
  type,
  attribute: z.string(),
  to: z.number().min(SLIDER.lowest).max(SLIDER.highest),
});

export const sliderMoveSchema = z.object({
  id: z.string(),
  type,
  context: contextSchema,
  attribute: z.string(),
  to: z.number(),
  delta: z.number(),
  positions: byName.describe("Where it left every slider."),
  tradeoffs: byName.optional().describe("Of each attribute with this one, as values rise."),
  follows: z.int().optional().describe("A hash of the ids of the answers that it followed."),
  shapes: weightsSchema.optional().describe("In place of `tradeoffs`, in a move from release 0.1."),
});

export type Move = z.infer<typeof moveSchema> & { id: string };
export type SliderMove = z.infer<typeof sliderMoveSchema>;

type Standing = { weights: Vector; panel?: SavedPanel };

/** The moves since the last reset, oldest first. */
export function standingMoves(history: readonly { type: string }[]): SliderMove[] {
  const start = history.findLastIndex(({ type }) => type === "slider-reset") + 1;
  return history.slice(start).filter((answer): answer is SliderMove => answer.type === "slider");
}

/**
 * For each standing move, and last for one that would come now: a hash of the ids before it. Where
 * a move stored another, one of those answers has since been undone.
 */
export function hashesBefore(
  history: readonly { id: string; type: string; follows?: number }[],
): number[] {
  const answers = history.filter(({ type }) => type !== "skip");
  const first = standingMoves(answers)[0];
  const hashes: number[] = [];
  let hash = 0;
  for (const answer of answers) {
    // A full history has forgotten what came before its first move.
    if (answer === first && answers.length >= LIMITS.historyAnswers) hash = first.follows ?? hash;
    if (answer === first || (answer.type === "slider" && hashes.length > 0)) hashes.push(hash);
    hash = hashOf(`${hash} ${answer.id}`);
  }
  return [...hashes, hash];
}

export function namesOf(sliders: readonly Slider[]): string[] {
  return sliders.map(({ encoding }) => encoding.name);
}

/** A slider that is the context's own drags no other along, or it would change the other contexts. */
function drags(moved: Encoding, other: Encoding, context: Context | undefined): boolean {
  return !context || !moved.by || moved.by === other.by;
}

/** The paper's P, from the trade-offs R and the user's moves. */
export function couplingOf(
  sliders: readonly Slider[],
  tradeoffs: readonly (readonly number[])[],
  moves: readonly SliderMove[],
  context: Context | undefined,
): number[][] {
  const rows = new Map(namesOf(sliders).map((name, row) => [name, row]));
  const made = moves.flatMap(({ attribute, delta }) => {
    const row = rows.get(attribute);
    return row === undefined || delta === 0 ? [] : { attribute: row, delta };
  });
  return personalMatrix(tradeoffs, made).map((entries, row) =>
    entries.map((entry, column) =>
      drags(sliders[row].encoding, sliders[column].encoding, context) ? entry : 0,
    ),
  );
}

/** Makes the move, and records it with the trade-offs that the user saw. */
export function resolveMove(
  model: Model,
  candidates: Candidates,
  user: Standing & { history: readonly { id: string; type: string }[] },
  input: Move,
  path: Path,
): SliderMove {
  const { id, type, attribute, to, context } = input;
  const sliders = currentSliders(model, user, context);
  const names = namesOf(sliders);
  const row = names.indexOf(attribute);
  if (row < 0) {
    const detail = model.encodings.some(({ name }) => name === attribute)
      ? `${quote(attribute)} has no slider until an answer, a preset or "better" says which end is better`
      : `must be one of ${quoteList(names)}, not ${quote(attribute)}`;
    throw new Problem("invalid", detail, [...path, "attribute"]);
  }
  const signs = orientationsOf(model, sliders, context);
  const entries = tradeoffsAmong(model, candidates, sliders, input)[row];
  const rising = entries.map((entry, column) => entry * signs[row] * signs[column] + 0);
  const tradeoffs = keyed(names, rising);
  const { sliders: moved, delta } = makeMove(
    model,
    sliders,
    { ...input, tradeoffs },
    standingMoves(user.history),
  );
  const positions = keyed(
    names,
    moved.map(({ position }) => position),
  );
  const follows = hashesBefore(user.history).at(-1);
  return { id, type, attribute, to, context, delta, positions, tradeoffs, follows };
}

/** Puts one slider where the move did, and lets the others follow. Nothing moves if it has no slider. */
export function makeMove(
  model: Model,
  sliders: readonly Slider[],
  {
    attribute,
    to,
    tradeoffs,
    context,
  }: Pick<SliderMove, "attribute" | "to" | "tradeoffs" | "context">,
  earlier: readonly SliderMove[],
): { sliders: readonly Slider[]; delta: number } {
  const names = namesOf(sliders);
  const row = names.indexOf(attribute);
  if (row < 0) return { sliders, delta: 0 };
  const signs = orientationsOf(model, sliders, context);
  const entries = names.map((name, at) => (own(tradeoffs, name) ?? 0) * signs[row] * signs[at]);
  const matrix = couplingOf(
    sliders,
    names.map(() => entries),
    earlier,
    context,
  );
  const positions = sliders.map(({ position }) => position);
  const after = moveSlider(positions, matrix, row, to);
  const moved = sliders.map((slider, at) => ({ ...slider, position: after[at] }));
  return { sliders: moved, delta: to - positions[row] };
}

function entryOf(weight: Weight | undefined, key: string): Weight | undefined {
  return typeof weight === "object" ? own(weight, key) : undefined;
}

/** The shape that a move stored, if the attribute can still use it. */
function storedShape(encoding: Encoding, { shapes }: SliderMove): number[] | undefined {
  const { name, by, field } = encoding;
  const stored = own(shapes, name);
  const shape = (by?.values.map((value) => entryOf(stored, value) ?? stored) ?? [stored]).flatMap(
    (block) => {
      const levels = field.levels?.map((level) => entryOf(block, level)) ?? [block];
      return toFactorWeights(
        encoding,
        levels.map((level) => (typeof level === "number" ? level : 0)),
      );
    },
  );
  return shape.some(Boolean) && !(field.attribute.better && Math.min(...shape) < 0)
    ? shape
    : undefined;
}

/** The sliders where a move left them. One that is new since then stays where it is. */
export function placeSliders(model: Model, sliders: readonly Slider[], move: SliderMove): Slider[] {
  return model.encodings.flatMap((encoding) => {
    const present = sliders.find((slider) => slider.encoding === encoding);
    const shape = (move.shapes && storedShape(encoding, move)) ?? present?.shape;
    const position = own(move.positions, encoding.name) ?? present?.position;
    return shape && position !== undefined ? { encoding, shape, position } : [];
  });
}

/** The paper's weighted sum, in the context of the move. An attribute with no slider counts for nothing. */
export function weightsAfter(
  model: Model,
  before: Vector,
  sliders: readonly Slider[],
  attribute: string,
  context: Context | undefined,
): Vector {
  const weights = before.slice();
  const moved = model.encodings.find(({ name }) => name === attribute);
  for (const encoding of model.encodings) {
    if (moved && !drags(moved, encoding, context)) continue;
    const slider = sliders.find((each) => each.encoding === encoding);
    activeFactors(encoding, context).forEach((isActive, k) => {
      const weight = slider ? (slider.shape[k] * slider.position) / SLIDER.start : 0;
      if (isActive) weights[encoding.start + k] = weight;
    });
  }
  return weights;
}

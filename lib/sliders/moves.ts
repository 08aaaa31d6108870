import type { Vector } from "../math/vector.ts";
import type { Answer, SliderMove } from "../model/answers.ts";
import type { Catalog } from "../model/catalog.ts";
import type { Weights } from "../model/definition.ts";
import type { Model } from "../model/model.ts";
import { nameBlocks, naturalBlocks } from "../model/weights.ts";
import { type Path, Problem, quote, quoteList } from "../problem.ts";
import { type Comparison, tradeoffsAmong } from "./columns.ts";
import { moveSlider } from "./coupling.ts";
import { personalMatrix } from "./learning.ts";
import {
  recordSliders,
  type Slider,
  slidersOfMove,
  slidersOfWeights,
  standingMoves,
  weightsOfShapes,
} from "./panel.ts";

export interface SliderView {
  readonly attributes: string[];
  readonly positions: number[];
  readonly matrix: number[][];
  /** The weights with every slider at its start. They scale with the positions. */
  readonly shapes: Weights;
}

/** Where the last move left them, until a comparison comes. Then they show the user's weights. */
export function currentSliders(
  model: Model,
  history: readonly Answer[],
  weights: () => Vector,
): Slider[] {
  const last = history.findLast((answer) => answer.type !== "skip");
  return last?.type === "slider" ? slidersOfMove(model, last) : slidersOfWeights(model, weights());
}

/** The sliders with the personal matrix P. With no history, that is the trade-offs R. */
export function viewSliders(
  catalog: Catalog,
  sliders: readonly Slider[],
  history: readonly Answer[],
  comparison: Comparison,
): SliderView {
  const attributes = sliders.map(({ encoding }) => encoding.attribute.name);
  const rows = new Map(attributes.map((name, row) => [name, row]));
  const moves = standingMoves(history).flatMap(({ attribute, delta }) => {
    const row = rows.get(attribute);
    return row === undefined || delta === 0 ? [] : { attribute: row, delta };
  });
  const matrix = personalMatrix(tradeoffsAmong(catalog, sliders, comparison), moves);
  const { model } = catalog;
  const shapes = nameBlocks(model, naturalBlocks(model, weightsOfShapes(model, sliders)));
  return { attributes, positions: sliders.map(({ position }) => position), matrix, shapes };
}

/** Makes the move, and records it with where it left every slider. */
export function resolveMove(
  catalog: Catalog,
  sliders: readonly Slider[],
  history: readonly Answer[],
  input: Comparison & Pick<SliderMove, "id" | "attribute" | "to">,
  path: Path,
): SliderMove {
  const { id, attribute, to, context } = input;
  const { attributes, positions, matrix } = viewSliders(catalog, sliders, history, input);
  const row = attributes.indexOf(attribute);
  if (row < 0) {
    const detail = catalog.model.byName.has(attribute)
      ? `${quote(attribute)} has no slider until an answer, a preset or "better" says which end is better`
      : `must be one of ${quoteList(attributes)}, not ${quote(attribute)}`;
    throw new Problem("invalid", detail, [...path, "attribute"]);
  }
  const after = moveSlider(positions, matrix, row, to);
  const moved = sliders.map((slider, index) => ({ ...slider, position: after[index] }));
  return {
    id,
    type: "slider",
    attribute,
    to,
    context,
    delta: to - positions[row],
    ...recordSliders(catalog.model, moved),
  };
}

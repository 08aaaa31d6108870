import { readChoices } from "../../lib/layout/choices.ts";
import type { Choices } from "../../lib/layout/definition.ts";
import { type Layout, scoreOptions } from "../../lib/layout/layout.ts";
import { sum, type Vector } from "../../lib/math/vector.ts";

/** Of a rendering under any weights, such as a simulated user's true ones. */
export function scoreRendering(layout: Layout, choices: Choices, weights: Vector): number {
  const scores = scoreOptions(layout, weights);
  return sum(readChoices(layout, choices, []).map((option) => scores[option]));
}

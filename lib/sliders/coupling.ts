/** Row i says how far each slider follows one unit of slider i. The diagonal is 1. */
export type Matrix = readonly (readonly number[])[];

/** The paper's scale. */
export const SLIDER = { lowest: 0, start: 50, highest: 100 } as const;

/** The positions after one slider is put at `to`, which the caller keeps on the scale. */
export function moveSlider(
  positions: readonly number[],
  matrix: Matrix,
  attribute: number,
  to: number,
): number[] {
  const delta = to - positions[attribute];
  return positions.map((position, other) => {
    // Adding the delta back could round to a neighbour of `to`.
    if (other === attribute) return to;
    const followed = position + delta * matrix[attribute][other];
    return Math.min(SLIDER.highest, Math.max(SLIDER.lowest, followed));
  });
}

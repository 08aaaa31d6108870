import type { Vector } from "../../math/vector.ts";
import { type Hinge, type HingeProgram, objectiveAt, shortfall } from "./hinges.ts";
import { approachOptimum } from "./interior-point.ts";
import { solveSimplex, type Vertex } from "./simplex.ts";

export interface Optimum {
  readonly point: Vector;
  /** False where no simplex solve passed its check, and a close interior point stands in. */
  readonly verified: boolean;
}

/** A rougher estimate costs fewer interior steps, but more rounds. These two were the quickest. */
const ROUGH_GAP = 0.1;
const NEAR = 0.05;
const FINE_GAP = 1e-8;
/** With these, the tableau's size depends on the factors alone, however long the history is. */
const FIRST_ROWS_PER_VARIABLE = 3;
const FEWEST_NEW_ROWS = 64;
const MOST_ROUNDS = 12;
const ROUNDING = 1e-7;
const AGREEMENT = 1e-7;

/**
 * Finds an exact optimum from a small tableau. An interior point tells which hinges are near their
 * kink, and only those get a row. Of the rest, the satisfied are left out and the violated are
 * pooled, neither of which can raise the cost of any point. So if the small program's optimum
 * leaves each of them on its expected side, it is the whole program's optimum. If not, the
 * misjudged ones get rows too.
 */
export function minimizeHinges(program: HingeProgram): Optimum {
  const { movePrices, hinges } = program;
  const size = movePrices.length;
  const estimate = approachOptimum(program, ROUGH_GAP);
  const expected = hinges.map((hinge) => shortfall(hinge, estimate));
  const working = new Set(
    [...hinges.keys()]
      .filter((row) => Math.abs(expected[row]) < NEAR)
      .sort((left, right) => Math.abs(expected[left]) - Math.abs(expected[right]))
      .slice(0, FIRST_ROWS_PER_VARIABLE * size),
  );
  const isPooled = (row: number): boolean =>
    expected[row] > 0 && Number.isFinite(hinges[row].price) && !working.has(row);
  // A variable far from zero needs one column, not two, as long as it stays clear of zero.
  let signs = Array.from(estimate, (value) => (Math.abs(value) < NEAR ? 0 : Math.sign(value)));

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const pooled = pool(
      hinges.filter((_, row) => isPooled(row)),
      size,
    );
    const kept = hinges.filter((_, row) => working.has(row));
    const vertex = solveSimplex({ movePrices, hinges: [...kept, ...pooled] }, signs);
    if (!vertex) break;
    const { point } = vertex;
    const errors = hinges.map((hinge, row) =>
      working.has(row) ? 0 : (isPooled(row) ? -1 : 1) * shortfall(hinge, point),
    );
    const misjudged = [...errors.keys()].filter((row) => errors[row] > ROUNDING);
    if (misjudged.length === 0 && signs.every((sign, k) => sign === 0 || point[k] !== 0)) {
      if (passesCheck(program, vertex)) return { point, verified: true };
      break;
    }
    misjudged.sort((left, right) => errors[right] - errors[left]);
    for (const row of misjudged.slice(0, Math.max(size, FEWEST_NEW_ROWS))) working.add(row);
    signs = signs.map((sign, k) => (point[k] === 0 ? 0 : sign));
  }
  return { point: approachOptimum(program, FINE_GAP), verified: false };
}

/** Rounding in a tableau shows as a broken bound, or as a cost that the whole program disputes. */
function passesCheck(program: HingeProgram, { point, objective }: Vertex): boolean {
  const broken = (hinge: Hinge): boolean =>
    hinge.price === Infinity && shortfall(hinge, point) > ROUNDING;
  const drift = Math.abs(objectiveAt(program, point) - objective);
  return drift <= AGREEMENT * (1 + objective) && !program.hinges.some(broken);
}

/** One hinge on the rows' weighted mean. It costs what they do while all of them are violated. */
function pool(hinges: readonly Hinge[], size: number): Hinge[] {
  if (hinges.length === 0) return [];
  const price = hinges.reduce((total, hinge) => total + hinge.price, 0);
  const mean = new Float64Array(size);
  let target = 0;
  for (const hinge of hinges) {
    const share = hinge.price / price;
    target += share * hinge.target;
    for (let i = 0; i < hinge.columns.length; i++)
      mean[hinge.columns[i]] += share * hinge.coefficients[i];
  }
  return [{ columns: [...mean.keys()], coefficients: [...mean], target, price }];
}

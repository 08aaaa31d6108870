import { type Constraint, solve } from "yalps";
import type { Vector } from "../../math/vector.ts";
import { countSteps } from "../../work.ts";
import type { HingeProgram } from "./hinges.ts";

export interface Vertex {
  readonly point: Vector;
  /** As the tableau has it, which rounding may have carried away from the point's true cost. */
  readonly objective: number;
}

/** Per variable: 1 or -1 keeps it on that side of zero, and 0 leaves it free. */
export type Signs = readonly number[];

type Column = [row: number, coefficient: number][];

const OBJECTIVE = -1;
const PRECISION = 1e-10;
/** A solve takes about one pivot for each row and variable. */
const PIVOTS_PER_LINE = 20;

/**
 * Solves the program with YALPS, or gives nothing if that reaches its pivot cap.
 *
 * A free variable is split into a rise and a fall. Every column then has a positive price, so the
 * origin is dual feasible and YALPS's first phase, a dual simplex, runs straight to the optimum.
 */
export function solveSimplex(
  { movePrices, hinges }: HingeProgram,
  signs: Signs,
): Vertex | undefined {
  const entries: Column[] = signs.map(() => []);
  const slacks: Column[] = [];
  const constraints = hinges.map((hinge, row): [number, Constraint] => {
    const { columns, coefficients, price } = hinge;
    for (let i = 0; i < columns.length; i++) entries[columns[i]].push([row, coefficients[i]]);
    if (Number.isFinite(price))
      slacks.push([
        [OBJECTIVE, price],
        [row, 1],
      ]);
    return [row, { min: hinge.target }];
  });
  const moves = signs.flatMap((sign, variable) =>
    (sign === 0 ? [1, -1] : [sign]).map((side) => ({ variable, side })),
  );
  const columns = moves.map(
    ({ variable, side }): Column => [
      [OBJECTIVE, movePrices[variable]],
      ...(side > 0
        ? entries[variable]
        : entries[variable].map(([row, entry]): Column[0] => [row, -entry])),
    ],
  );
  const { status, result, variables } = solve(
    {
      direction: "minimize",
      objective: OBJECTIVE,
      constraints,
      variables: [...columns, ...slacks].entries(),
    },
    { precision: PRECISION, maxPivots: PIVOTS_PER_LINE * (signs.length + hinges.length) },
  );
  const pivots = (status === "optimal" ? 1 : PIVOTS_PER_LINE) * (signs.length + hinges.length);
  countSteps(pivots * hinges.length * (columns.length + slacks.length));
  if (status !== "optimal") return undefined;
  const point = new Float64Array(signs.length);
  for (const [column, value] of variables) {
    if (column < moves.length) point[moves[column].variable] += moves[column].side * value;
  }
  return { point, objective: result };
}

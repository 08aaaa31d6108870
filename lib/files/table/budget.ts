import { Problem } from "../../problem.ts";
import { FILE_LIMITS } from "../limits.ts";

/** An engine lays out each new set of keys apart, which was measured to triple a row's memory. */
const NEW_SHAPE_COST = 3;

/** The function that it returns counts one row, given the columns that have gaps in it. */
export function createRowBudget(width: number): (gaps: readonly number[]) => void {
  const shapes = new Set([""]);
  let rows = 0;
  let cells = 0;
  return (gaps) => {
    const shape = String.fromCharCode(...gaps);
    cells += shapes.has(shape) ? width : width * NEW_SHAPE_COST;
    shapes.add(shape);
    if (rows >= FILE_LIMITS.rows || cells > FILE_LIMITS.cells) {
      const detail = `only ${rows} rows of this file can be read at once; send it in parts`;
      throw new Problem("too-large", detail);
    }
    rows++;
  };
}

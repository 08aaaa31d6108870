import type { Vector } from "../math/vector.ts";
import { type Path, Problem, quote } from "../problem.ts";
import type { Tree } from "./tree.ts";

/** Keeps a node that the trace never reaches in the score, and makes no trace a plain sum. */
const BASE_WEIGHT = 1;

/**
 * How much each node counts, after SUPPLE: a node gains one for each use, and a container one for
 * each time that the way between two uses leaves it, enters it or switches between its children.
 * O(trace * depth).
 */
export function weighNodes(tree: Tree, trace: readonly string[] = [], path: Path = []): Vector {
  const weights = new Float64Array(tree.nodes.length).fill(BASE_WEIGHT);
  let previous: number | undefined;
  trace.forEach((id, position) => {
    const used = tree.indexOf.get(id);
    if (used === undefined) {
      const detail = `there is no node ${quote(id)}; list only ids of this layout's nodes`;
      throw new Problem("invalid", detail, [...path, "trace", position]);
    }
    weights[used]++;
    // Of two nodes, the later in reading order is never the ancestor, so it is the one to climb.
    let [early, late] = [previous ?? used, used];
    while (early !== late) {
      if (early > late) [early, late] = [late, early];
      late = tree.parents[late];
      if (late !== early) weights[late]++;
    }
    previous = used;
  });
  return weights;
}

import type { Size } from "./definition.ts";
import type { Tree } from "./tree.ts";

/** From the screen's top left corner. */
export interface Box extends Size {
  x: number;
  y: number;
}

/** Per node, the number of its option. */
export type Picks = Int32Array;

/** Relative. Sums of fractions are rounded, and 0.1 + 0.2 must still fit in 0.3. */
const ROUNDING = 1e-10;

/** The most that counts as fitting in a length. */
export function allowance(length: number): number {
  return length * (1 + ROUNDING);
}

export function fits(size: Size, screen: Size): boolean {
  return size.width <= allowance(screen.width) && size.height <= allowance(screen.height);
}

/** Each node's box. A container's own width and height lie left of its children and above them. */
export function placeBoxes(tree: Tree, picks: Picks): Box[] {
  const boxes = tree.nodes.map((): Box => ({ x: 0, y: 0, width: 0, height: 0 }));
  for (let node = boxes.length - 1; node >= 0; node--) {
    const { arrange, width, height } = tree.options[picks[node]];
    let across = 0;
    let down = 0;
    for (const child of tree.children[node]) {
      const box = boxes[child];
      box.x = arrange === "row" ? width + across : width;
      box.y = arrange === "column" ? height + down : height;
      across = arrange === "row" ? across + box.width : Math.max(across, box.width);
      down = arrange === "column" ? down + box.height : Math.max(down, box.height);
    }
    boxes[node].width = width + across;
    boxes[node].height = height + down;
  }
  for (let node = 1; node < boxes.length; node++) {
    boxes[node].x += boxes[tree.parents[node]].x;
    boxes[node].y += boxes[tree.parents[node]].y;
  }
  return boxes;
}

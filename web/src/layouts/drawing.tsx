// A rendering, with each node in the box that the service gave it.
import type { VNode } from "preact";
import type { LayoutNode, Rendering } from "../../../lib/client/index.ts";
import { optionOf } from "./tree.ts";
import { insetOf, Trim } from "./widgets/container.tsx";
import { controlOf } from "./widgets/state.ts";
import { Widget } from "./widgets/widget.tsx";

interface Props {
  readonly node: LayoutNode;
  readonly rendering: Pick<Rendering, "choices" | "boxes">;
  /** The nodes to outline. */
  readonly marked?: readonly string[];
  /** Where on the screen the parent's children are placed from. */
  readonly origin?: { readonly x: number; readonly y: number };
}

export function Drawing({ node, rendering, marked, origin = { x: 0, y: 0 } }: Props): VNode {
  const option = optionOf(node, rendering.choices[node.id]);
  const { x, y, width, height } = rendering.boxes[node.id];
  const { children = [] } = node;
  const open = option.arrange === "stack" ? controlOf(node).place.value : undefined;
  const inner = { x: x + insetOf(option), y: y + insetOf(option) };
  return (
    <div
      class={marked?.includes(node.id) ? "node marked" : "node"}
      data-node={node.id}
      data-option={option.id}
      style={{
        left: `${x - origin.x}px`,
        top: `${y - origin.y}px`,
        width: `${width}px`,
        height: `${height}px`,
      }}
    >
      {children.length > 0 ? (
        <Trim node={node} option={option} marked={marked} />
      ) : (
        <Widget node={node} option={option} />
      )}
      {children
        .filter((_, place) => open === undefined || place === open)
        .map((child) => (
          <Drawing
            key={child.id}
            node={child}
            rendering={rendering}
            marked={marked}
            origin={inner}
          />
        ))}
    </div>
  );
}

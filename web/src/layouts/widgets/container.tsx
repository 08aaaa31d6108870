import type { VNode } from "preact";
import type { LayoutOption } from "../../../../lib/client/index.ts";
import { kindOf, labelOf, nodesOf } from "../tree.ts";
import { Menu } from "./inputs.tsx";
import { controlOf, setPlace, type WidgetProps } from "./state.ts";

/** The width of a SUPPLE frame. The API puts all of it left and above; half looks better each side. */
const FRAME = 8;

export function insetOf({ width, height }: LayoutOption): number {
  return Math.min(FRAME, width, height) / 2;
}

/** What a container draws in its own width and height: a title, tabs or a menu of its panes. */
export function Trim({
  node,
  option,
  marked,
}: WidgetProps & { marked?: readonly string[] }): VNode | null {
  const inset = insetOf(option);
  const height = `${option.height - 2 * inset}px`;
  if (option.arrange !== "stack") {
    if (inset === 0) return null;
    return (
      <span class="frame">
        {option.height > FRAME && <span class="clip">{labelOf(node)}</span>}
      </span>
    );
  }
  if (kindOf(option) === "pane-menu") {
    return (
      <span class="widget" style={{ height }}>
        <Menu node={node} option={option} />
      </span>
    );
  }
  const isSide = option.width > option.height;
  return (
    <span class="frame">
      <span
        class={isSide ? "tabs down" : "tabs"}
        style={isSide ? { width: `${option.width - 2 * inset}px` } : { height }}
      >
        {node.children?.map((child, place) => (
          <button
            key={child.id}
            type="button"
            class={nodesOf(child).some(({ id }) => marked?.includes(id)) ? "clip marked" : "clip"}
            title={labelOf(child)}
            aria-pressed={controlOf(node).place.value === place}
            onClick={() => setPlace(node, place)}
          >
            {labelOf(child)}
          </button>
        ))}
      </span>
    </span>
  );
}

// Pictures of options and of whole screens, to choose between.
import type { ComponentChildren, VNode } from "preact";
import type { Layout, LayoutNode, Rendering, Size } from "../../../lib/client/index.ts";
import { useWidth } from "../ui/width.ts";
import { Drawing } from "./drawing.tsx";
import { Scaled } from "./scaled.tsx";
import { labelOf, optionOf } from "./tree.ts";

interface FittedProps {
  readonly size: Size;
  readonly tallest: number;
  readonly largest?: number;
  /** A whole screen can be used, so that what differs behind its tabs can be seen. */
  readonly isLive?: boolean;
  readonly children: ComponentChildren;
}

function Fitted({ size, tallest, largest = 1, isLive, children }: FittedProps): VNode {
  const [element, room] = useWidth();
  const scale = Math.min(largest, room / (size.width || 1), tallest / (size.height || 1));
  return (
    <div ref={element} class="preview" inert={!isLive}>
      <Scaled size={size} scale={scale}>
        {children}
      </Scaled>
    </div>
  );
}

/** What stands in for each child, in the picture of a container. */
const PLACEHOLDER = { width: 84, height: 30 };

/** A node alone. Its children are plain blocks, since their own widgets are not in question. */
function isolate(node: LayoutNode, optionId: string): Parameters<typeof Drawing>[0] {
  const { arrange, width, height } = optionOf(node, optionId);
  const children = (node.children ?? []).map((child) => ({
    id: child.id,
    meta: { label: labelOf(child) },
    options: [{ id: "", values: {}, ...PLACEHOLDER }],
  }));
  const spots = children.map((_, place) => ({
    x: width + (arrange === "row" ? place * PLACEHOLDER.width : 0),
    y: height + (arrange === "column" ? place * PLACEHOLDER.height : 0),
    ...PLACEHOLDER,
  }));
  const last = spots.at(-1);
  const size = last
    ? { width: last.x + last.width, height: last.y + last.height }
    : { width, height };
  // Room for the tabs, which the option's own size leaves out.
  if (arrange === "stack") {
    size.width += PLACEHOLDER.width;
    size.height += PLACEHOLDER.height;
  }
  const boxes = Object.fromEntries([
    [node.id, { x: 0, y: 0, ...size }],
    ...children.map(({ id }, place) => [id, spots[place]]),
  ]);
  return {
    node: last ? { ...node, children } : node,
    rendering: { choices: { [node.id]: optionId }, boxes },
  };
}

export function OptionPreview(props: {
  node: LayoutNode;
  optionId: string;
  isSmall?: boolean;
}): VNode {
  const { node, optionId, isSmall } = props;
  const alone = isolate(node, optionId);
  return (
    <Fitted
      size={alone.rendering.boxes[node.id]}
      tallest={isSmall ? 72 : 200}
      largest={isSmall ? 1 : 1.25}
    >
      <Drawing {...alone} />
    </Fitted>
  );
}

export function ScreenPreview(props: {
  layout: Layout;
  rendering: Rendering;
  marked?: string[];
}): VNode {
  const { layout, rendering, marked } = props;
  return (
    <Fitted size={rendering} tallest={420} largest={1.25} isLive>
      <Drawing node={layout.root} rendering={rendering} marked={marked} />
    </Fitted>
  );
}

import type { Box } from "../layout/boxes.ts";
import type { LayoutDefinition, LayoutNode } from "../layout/definition.ts";
import type { Rendering } from "../layout/render.ts";
import { own } from "../model/fields.ts";
import { Problem, quote } from "../problem.ts";
import type { Control } from "./controls.ts";
import type { WidgetMeta } from "./to-layout.ts";

/** A control, as it is to be drawn. Its box includes its label. */
export interface Placed extends Box {
  readonly id: string;
  /** The container's id. The root has none. */
  readonly parent?: string;
  /** As it was given, but for its id, group and children. */
  readonly control: Control;
  /** What to draw. */
  readonly widget: string;
  readonly labelAt?: WidgetMeta["label"];
  /** The id of the option in use, which is a critique's `from`. */
  readonly option: string;
}

/** Joins a layout from `toLayout` with a rendering of it. A container comes before its children. */
export function toScreen(
  { root }: LayoutDefinition,
  { choices, boxes }: Pick<Rendering, "choices" | "boxes">,
): Placed[] {
  const place = ({ id, options, meta, children = [] }: LayoutNode, parent?: string): Placed[] => {
    const option = options.find((each) => each.id === own(choices, id));
    if (!option)
      throw new Problem(
        "invalid",
        `This rendering has no option for ${quote(id)}. Is it of another layout?`,
      );
    const { widget, label: labelAt } = option.meta as WidgetMeta;
    return [
      { id, parent, control: meta as Control, widget, labelAt, option: option.id, ...boxes[id] },
      ...children.flatMap((child) => place(child, id)),
    ];
  };
  return place(root);
}

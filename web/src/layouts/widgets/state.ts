// What the drawn controls are set to. It belongs to the node, so it survives a change of widget.
import { type Signal, signal } from "@preact/signals";
import type { LayoutNode, LayoutOption } from "../../../../lib/client/index.ts";
import { settingsOf } from "../tree.ts";

export interface WidgetProps {
  readonly node: LayoutNode;
  readonly option: LayoutOption;
}

export interface Control {
  /** A place among the node's settings, its rows or its panes. */
  readonly place: Signal<number>;
  readonly text: Signal<string>;
}

const controls = new WeakMap<LayoutNode, Control>();

export function controlOf(node: LayoutNode): Control {
  const start = Object(node.meta).type === "number" ? settingsOf(node).length >> 1 : 0;
  const control = controls.get(node) ?? { place: signal(start), text: signal("") };
  controls.set(node, control);
  return control;
}

export function setPlace(node: LayoutNode, place: number): void {
  controlOf(node).place.value = place;
}

/** The label of the last action that was pressed, for the frame's status line. */
export const lastPressed = signal<string>();

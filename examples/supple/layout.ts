import type { LayoutDefinition, LayoutNode, LayoutOption } from "../../lib/layout/definition.ts";
import { DEVICES, type Device, type DeviceName } from "./devices.ts";
import type { Element, Specification } from "./specification.ts";
import { type Widget, widgetsFor } from "./widgets.ts";

function toOption({ kind, label, costs, ...shape }: Widget): LayoutOption {
  const values = Object.fromEntries(Object.entries(costs).filter(([, value]) => value));
  return { ...shape, values, meta: { widget: kind, ...(label && { label }) } };
}

function toNode(element: Element, device: Device, isRoot: boolean): LayoutNode {
  const { id, group, ...meta } = element;
  const options = widgetsFor(element, device, isRoot).map(toOption);
  const node = { id, ...(group && { group }), options };
  if (meta.type !== "container") return { ...node, meta };
  const children = meta.children.map((child) => toNode(child, device, false));
  return { ...node, meta: { label: meta.label, type: meta.type }, children };
}

/** A layout for `suppleModel`, in which each element has the device's widgets as its options. */
export function toLayout({ root, screens }: Specification, device: DeviceName): LayoutDefinition {
  return { screen: screens[device], root: toNode(root, DEVICES[device], true) };
}

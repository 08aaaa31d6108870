import { z } from "zod";
import {
  type LayoutDefinition,
  type LayoutNode,
  type LayoutOption,
  type Size,
  sizeSchema,
} from "../layout/definition.ts";
import { check } from "../local/json.ts";
import { own } from "../model/fields.ts";
import { type Path, Problem, quote, quoteList } from "../problem.ts";
import { type Control, controlSchema } from "./controls.ts";
import type { Device } from "./devices.ts";
import type { Widget } from "./widgets.ts";

/** An option's `meta`. */
export interface WidgetMeta {
  readonly widget: string;
  readonly label?: "left" | "above";
}

/** A widget that needs a label gives two options, since the label has two places. */
function toOptions(widget: Widget, label: string, { character, line }: Device): LayoutOption[] {
  const { id, kind = id, width, height, arrange, needsLabel = !arrange } = widget;
  const values = Object.fromEntries(
    Object.entries(widget.values).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  const meta = (place?: WidgetMeta["label"]): WidgetMeta => ({
    widget: kind,
    ...(place && { label: place }),
  });
  if (!needsLabel)
    return [{ id, width, height, ...(arrange && { arrange }), values, meta: meta() }];
  const length = (label.length + 1) * character;
  return [
    { id, width: width + length, height, values, meta: meta("left") },
    {
      id: `${id}-under-label`,
      width: Math.max(width, length),
      height: height + line,
      values: { ...values, labelAbove: true },
      meta: meta("above"),
    },
  ];
}

function widgetsOf(
  control: Control,
  type: string,
  device: Device,
  isRoot: boolean,
  path: Path,
): Widget[] {
  const refuse = (detail: string): Problem => new Problem("invalid", detail, [...path, "type"]);
  const make = own(device.widgets, type);
  if (!make)
    throw refuse(
      `must be one of ${quoteList(Object.keys(device.widgets))}, not ${quote(control.type)}`,
    );
  const widgets = make(control, device, isRoot);
  if (widgets.length === 0)
    throw refuse(`the device has no widget for this ${quote(type)}; add one`);
  for (const { id, values, arrange } of widgets) {
    const stray = Object.keys(values).find((name) => !Object.hasOwn(device.costs, name));
    if (stray)
      throw refuse(`its widget ${quote(id)} has ${quote(stray)}; add that to the device's costs`);
    if (control.children && !arrange)
      throw refuse(`its widget ${quote(id)} has no "arrange", so it cannot hold children`);
  }
  return widgets;
}

const listRequest = z.object({ controls: z.array(controlSchema).min(1), screen: sizeSchema });
const rootRequest = listRequest.extend({ controls: controlSchema });

/**
 * A layout for `layoutModel(device)`, in which each control has the device's widgets as its options.
 * A list of controls goes into a container whose id is `root`.
 */
export function toLayout(
  controls: Control | readonly Control[],
  device: Device,
  screen: Size,
): LayoutDefinition {
  const sent = check(Array.isArray(controls) ? listRequest : rootRequest, { controls, screen });
  const ids = new Set<string>();
  const toNode = (control: Control, path: Path, isRoot = false): LayoutNode => {
    const { label, children, type = children ? "container" : "" } = control;
    const {
      id = label.trim().toLowerCase().replaceAll(" ", "-"),
      group,
      children: _,
      ...fields
    } = control;
    if (id === "" || ids.has(id)) {
      const detail = `${quote(id)} does not tell this control from the others; give it an id of its own`;
      throw new Problem("invalid", detail, [...path, "id"]);
    }
    ids.add(id);
    const widgets = widgetsOf(control, type, device, isRoot, path);
    const inside = isRoot && Array.isArray(controls) ? path : [...path, "children"];
    return {
      id,
      ...(group && { group }),
      options: widgets.flatMap((widget) => toOptions(widget, label, device)),
      meta: { ...fields, type },
      ...(children && { children: children.map((child, at) => toNode(child, [...inside, at])) }),
    };
  };
  const root = Array.isArray(sent.controls)
    ? { id: "root", label: "", children: sent.controls }
    : sent.controls;
  return { screen: sent.screen, root: toNode(root, ["controls"], true) };
}

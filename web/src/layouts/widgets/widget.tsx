import type { VNode } from "preact";
import { metaText, toWords } from "../../text/names.ts";
import { kindOf, labelOf } from "../tree.ts";
import { Action, Picture, PopUp, Readout, Rows } from "./displays.tsx";
import { Checkbox, Field, Menu, Radios, Range, Spinner } from "./inputs.tsx";
import type { WidgetProps } from "./state.ts";

/** By the `widget` in an option's `meta`. */
const WIDGETS = new Map<string, (props: WidgetProps) => VNode>([
  ["checkbox", Checkbox],
  ["toggle", Checkbox],
  ["radio", Radios],
  ["radio-row", Radios],
  ["slider", Range],
  ["vertical-slider", Range],
  ["menu", Menu],
  ["list", Menu],
  ["spinner", Spinner],
  ["field", Field],
  ["button", Action],
  ["icon", Action],
  ["link", Action],
  ["readout", Readout],
  ["table", Rows],
  ["picture", Picture],
  ["scrolling-picture", Picture],
  ["pop-up", PopUp],
]);

/** For a layout that does not say what its options look like. */
function Block({ node, option }: WidgetProps): VNode {
  return (
    <span class="block">{[labelOf(node), toWords(option.id)].filter(Boolean).join(": ")}</span>
  );
}

export function Widget({ node, option }: WidgetProps): VNode {
  const Drawn = WIDGETS.get(kindOf(option)) ?? Block;
  const side = metaText(option.meta, "label");
  return (
    <div class={side === "above" ? "widget above" : "widget"}>
      {side && <span class="caption">{labelOf(node)}</span>}
      <Drawn node={node} option={option} />
    </div>
  );
}

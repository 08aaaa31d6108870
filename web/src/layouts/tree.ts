// Reading a layout. Its `meta` may be any JSON, so each field is checked before it is drawn.
import type { LayoutNode, LayoutOption } from "../../../lib/client/index.ts";
import { metaText, toWords } from "../text/names.ts";

export function nodesOf(node: LayoutNode): LayoutNode[] {
  return [node, ...(node.children ?? []).flatMap(nodesOf)];
}

export function optionOf(node: LayoutNode, id: string | undefined): LayoutOption {
  return node.options.find((option) => option.id === id) ?? node.options[0];
}

export function labelOf(node: LayoutNode): string {
  return metaText(node.meta, "label") ?? toWords(node.id);
}

/** A node's label or, where a grouped node shares it with others, its id. */
export function nameAmong(nodes: readonly LayoutNode[], node: LayoutNode): string {
  const isShared =
    node.group &&
    nodes.some(
      (other) => other !== node && other.group === node.group && labelOf(other) === labelOf(node),
    );
  return isShared ? toWords(node.id) : labelOf(node);
}

export function kindOf(option: LayoutOption): string {
  return metaText(option.meta, "widget") ?? "";
}

/** Bounds the elements that one control can ask for. */
const MOST = 100;

export function countOf(node: LayoutNode, field: "steps" | "lines" | "rows" | "columns"): number {
  const count = Math.floor(Number(Object(node.meta)[field]));
  return Math.min(MOST, Math.max(1, count || 1));
}

/** What a control can be set to. Its state is a place in this list, whichever widget shows it. */
export function settingsOf(node: LayoutNode): string[] {
  const { type, values } = Object(node.meta);
  if (Array.isArray(values) && values.length > 0) return values.slice(0, MOST).map(String);
  if (type !== "number") return ["Off", "On"];
  return Array.from({ length: countOf(node, "steps") }, (_, step) => String(step));
}

/** The options that a node can take: in a group, those that every member has. */
export function offeredOptions(root: LayoutNode, node: LayoutNode): LayoutOption[] {
  const members = nodesOf(root).filter(({ group }) => group && group === node.group);
  return node.options.filter(({ id }) =>
    members.every(({ options }) => options.some((option) => option.id === id)),
  );
}

import { type Path, Problem, quote, quoteList } from "../problem.ts";
import type { Choices } from "./definition.ts";
import { type Decision, findOption, holdTo, type Tree } from "./tree.ts";

/** The numbers of the options that are named. */
export function readChoices(tree: Tree, choices: Choices, path: Path): number[] {
  return Object.keys(choices).map((id) => {
    const node = tree.indexOf.get(id);
    if (node === undefined) {
      const detail = `is not a node of this layout; use ${quoteList([...tree.indexOf.keys()])}`;
      throw new Problem("invalid", detail, [...path, id]);
    }
    const option = findOption(tree, node, choices[id]);
    if (option < 0) {
      const ids = tree.nodes[node].options.map((each) => each.id);
      const detail = `must be one of ${quoteList(ids)}, not ${quote(choices[id])}`;
      throw new Problem("invalid", detail, [...path, id]);
    }
    return option;
  });
}

/** The tree's decisions, with one alternative left in each that a pin reaches. */
export function applyPins(tree: Tree, pins: Choices, path: Path = []): Decision[] {
  const decisions = [...tree.decisions];
  const pinnedBy = new Map<number, string>();
  for (const option of readChoices(tree, pins, [...path, "pins"])) {
    const node = tree.owners[option];
    const { id, group } = tree.nodes[node];
    const decision = tree.decisionOf[node];
    const held = holdTo(decisions[decision], node, option);
    if (!held) {
      const { alternatives } = decisions[decision];
      const left = quoteList(alternatives.map(([first]) => tree.options[first].id));
      const detail = pinnedBy.has(decision)
        ? `is in the group ${quote(group)} with ${quote(pinnedBy.get(decision))}, which is pinned to ${left}; pin only one of them`
        : `not every node of the group ${quote(group)} has ${quote(pins[id])}; use ${left}`;
      throw new Problem("invalid", detail, [...path, "pins", id]);
    }
    decisions[decision] = held;
    pinnedBy.set(decision, id);
  }
  return decisions;
}

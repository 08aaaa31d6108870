import type { Vector } from "../../math/vector.ts";
import type { Picks } from "../boxes.ts";
import type { Size } from "../definition.ts";
import type { Decision, Tree } from "../tree.ts";
import type { Work } from "./work.ts";

export interface Task {
  readonly tree: Tree;
  /** The tree's, after pins. */
  readonly decisions: readonly Decision[];
  /** Per option. */
  readonly scores: Vector;
  readonly screen: Size;
  readonly work: Work;
}

/** A decision's alternatives that are worth trying, cheapest first. */
export interface Priced extends Decision {
  /**
   * Per alternative: the score that it loses to the best one, split evenly over the members. Untied
   * members then all want the same option, and only a lack of room makes them differ.
   */
  readonly costs: readonly number[];
}

export function scoreOf(scores: Vector, options: readonly number[]): number {
  let total = 0;
  for (const option of options) total += scores[option];
  return total;
}

export function take(picks: Picks, { members, alternatives }: Decision, alternative: number): void {
  members.forEach((member, place) => {
    picks[member] = alternatives[alternative][place];
  });
}

function isNoLarger(tree: Tree, left: readonly number[], right: readonly number[]): boolean {
  return left.every((option, place) => {
    const [one, other] = [tree.options[option], tree.options[right[place]]];
    const isAlike =
      one.arrange === other.arrange || tree.children[tree.owners[option]].length === 0;
    return isAlike && one.width <= other.width && one.height <= other.height;
  });
}

/** Drops each alternative that scores no more than another and is nowhere smaller. */
export function price({ tree, scores }: Task, decision: Decision): Priced {
  const { members } = decision;
  const ranked = decision.alternatives
    .map((options) => ({ options, score: scoreOf(scores, options) }))
    .sort((left, right) => right.score - left.score);
  const alternatives: (readonly number[])[] = [];
  const costs: number[] = [];
  for (const { options, score } of ranked) {
    if (alternatives.some((better) => isNoLarger(tree, better, options))) continue;
    alternatives.push(options);
    costs.push((ranked[0].score - score) / members.length);
  }
  return { members, alternatives, costs };
}

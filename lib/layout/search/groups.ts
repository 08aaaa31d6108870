import type { Part } from "./parts.ts";
import type { Priced } from "./task.ts";

/** How each group is kept to one option. */
export interface GroupPlan {
  /** Per part: the local groups whose alternatives are tried one by one there. */
  readonly tried: readonly (readonly number[])[];
  /** Per part: the groups that are set from outside it, and that its front depends on. */
  readonly given: readonly (readonly number[])[];
  /** The rest, which are left untied until branch and bound sets them. */
  readonly wide: readonly number[];
}

/** The most fronts that one part may need for its local groups: one for each way to set them. */
const MOST_SETTINGS = 128;
/** A large part's fronts are dear, so it is allowed fewer: this many nodes, over all of them. */
const MOST_NODE_SETTINGS = 2048;
/** Where a group spans more of the layout than this, bounds rule out most of its alternatives. */
const WIDEST_LOCAL_SHARE = 0.5;

/** Makes groups local, the narrowest first, for as long as no part needs too many fronts. */
export function planGroups(parts: readonly Part[], decisions: readonly Priced[]): GroupPlan {
  const spans = new Map<number, Part[]>();
  for (const part of parts) {
    for (const group of [...part.unfinished.keys(), ...part.finished]) {
      if (!spans.get(group)?.push(part)) spans.set(group, [part]);
    }
  }
  const breadth = (span: readonly Part[]): number => span[span.length - 1].nodeCount;
  const settings = parts.map(() => 1);
  const wide = new Set<number>();
  for (const [group, span] of [...spans].sort(([, a], [, b]) => breadth(a) - breadth(b))) {
    const count = decisions[group].alternatives.length;
    const hasRoom = ({ index, nodeCount }: Part): boolean =>
      settings[index] * count <= Math.min(MOST_SETTINGS, MOST_NODE_SETTINGS / nodeCount);
    if (breadth(span) <= WIDEST_LOCAL_SHARE * breadth(parts) && span.every(hasRoom)) {
      for (const { index } of span) settings[index] *= count;
    } else wide.add(group);
  }
  const given: number[][] = [];
  for (const { unfinished, finished, inner } of parts) {
    const below = inner.flatMap(({ index }) => given[index]);
    const wideOnes = [...finished, ...below].filter((group) => wide.has(group));
    given.push(
      unfinished.size + wideOnes.length > 0
        ? [...new Set([...unfinished.keys(), ...wideOnes])]
        : [],
    );
  }
  const tried = parts.map(({ finished }) => finished.filter((group) => !wide.has(group)));
  return { tried, given, wide: [...wide] };
}

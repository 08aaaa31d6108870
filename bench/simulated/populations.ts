import type { Attribute } from "../../lib/attributes/index.ts";
import { type Random, randomIndex } from "../../lib/math/random.ts";
import type { Weight, Weights } from "../../lib/model/definition.ts";
import { drawTaste } from "./world.ts";

export const POPULATIONS = ["independent", "alike", "groups"] as const;
export type PopulationKind = (typeof POPULATIONS)[number];

const GROUPS = { independent: 0, alike: 1, groups: 3 };
/** How much of a member's taste is their own. The rest is their group's. */
const OWN_SHARE = 0.25;

function blend(shared: Weight, own: Weight): Weight {
  if (typeof shared === "number") return (1 - OWN_SHARE) * shared + OWN_SHARE * Number(own);
  return Object.fromEntries(
    Object.entries(own).map(([key, weight]) => [key, blend(shared[key], weight)]),
  );
}

/** Gives a function that draws one simulated user's taste. */
export function drawPopulation(
  kind: PopulationKind,
  attributes: readonly Attribute[],
  random: Random,
): () => Weights {
  const centres = Array.from({ length: GROUPS[kind] }, () => drawTaste(attributes, random));
  return () => {
    const own = drawTaste(attributes, random);
    return centres.length > 0
      ? (blend(centres[randomIndex(centres.length, random)], own) as Weights)
      : own;
  };
}

// Each kind of evidence, and how likely it is under a Gaussian over the score gap that it speaks of.
import { inverseMills, normalCdf, normalPdf } from "../../math/normal.ts";
import { createVectors, type Vector } from "../../math/vector.ts";
import type { Constraint } from "../../model/constraints.ts";

/** One piece of evidence, and the Gaussian in `direction · weights` that stands in for it. */
export interface Site {
  readonly kind: Constraint["kind"] | "positive";
  /** The factors, and then the winner's noise. */
  readonly direction: Vector;
  precision: number;
  shift: number;
  /** For a preference: the chance that it holds, by all the other evidence. */
  holds: number;
}

/** The picks of one answer, or any other site alone. */
export type Group = Site[];

/**
 * The first and (negated) second derivative of a log likelihood in the gap's mean. The gap's new
 * mean is mean + variance * slope, and its new variance is variance * (1 - variance * bend).
 */
export interface Tilt {
  readonly slope: number;
  readonly bend: number;
}

export function createSites(
  directed: readonly boolean[],
  constraints: readonly Constraint[],
): Group[] {
  const size = directed.length + 1;
  const directions = createVectors(directed.filter(Boolean).length + constraints.length, size);
  let used = 0;
  const createSite = (kind: Site["kind"]): Site => ({
    kind,
    direction: directions[used++],
    precision: 0,
    shift: 0,
    holds: 1,
  });
  const groups: Group[] = [];
  directed.forEach((isDirected, factor) => {
    if (!isDirected) return;
    const site = createSite("positive");
    site.direction[factor] = 1;
    groups.push([site]);
  });
  constraints.forEach(({ kind, difference, answer }, index) => {
    const site = createSite(kind);
    site.direction.set(difference);
    if (kind === "pick") site.direction[size - 1] = 1;
    if (kind === "pick" && constraints[index - 1]?.answer === answer) groups.at(-1)?.push(site);
    else groups.push([site]);
  });
  return groups;
}

export function isPreference([{ kind }]: Group): boolean {
  return kind === "prefer" || kind === "pick";
}

function jointChance(group: Group, except?: Site): number {
  let chance = 1;
  for (const site of group) if (site !== except) chance *= site.holds;
  return chance;
}

/** A slip lands on any one of the options that the user did not mean. */
export function slipChance(group: Group, slipRate: number): number {
  const holds = jointChance(group);
  const astray = ((1 - holds) * slipRate) / group.length;
  return astray / (astray + holds * (1 - slipRate));
}

/** Also notes in the site how likely it is to hold. */
export function tiltOf(
  site: Site,
  group: Group,
  mean: number,
  variance: number,
  noise: number,
  slipRate: number,
): Tilt {
  if (site.kind === "positive") return tiltPositive(mean, variance);
  if (site.kind === "tie") return tiltTie(mean, variance, 2 * noise * noise, slipRate);
  // A probit on a floor: a slip excuses all of its answer's picks at once.
  const astray = slipRate / group.length;
  const floor = astray / ((1 - slipRate - astray) * jointChance(group, site));
  const deviation = Math.sqrt(variance + (site.kind === "pick" ? 1 : 2) * noise * noise);
  const z = mean / deviation;
  site.holds = normalCdf(z);
  const slope = normalPdf(z) / ((floor + site.holds) * deviation);
  return { slope, bend: slope * (slope + z / deviation) };
}

/** A bell around zero, as wide as the pair's noise, on a floor of slips. */
function tiltTie(mean: number, variance: number, width: number, slipRate: number): Tilt {
  const spread = variance + width;
  const meant =
    (1 - slipRate) * Math.sqrt(width / spread) * Math.exp((-0.5 * mean * mean) / spread);
  const trust = meant / (meant + slipRate / 2);
  const pull = -mean / spread;
  return { slope: trust * pull, bend: trust / spread - trust * (1 - trust) * pull * pull };
}

/** A stated direction has neither noise nor slips. */
function tiltPositive(mean: number, variance: number): Tilt {
  const deviation = Math.sqrt(variance);
  const slope = inverseMills(mean / deviation) / deviation;
  return { slope, bend: slope * (slope + mean / variance) };
}

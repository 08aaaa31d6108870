// Each kind of evidence, and how likely it is under a Gaussian over the score gap that it speaks of.
import { inverseMills, normalCdf, normalPdf } from "../../math/normal.ts";
import { createVectors, type Vector } from "../../math/vector.ts";
import type { Constraint } from "../constraints.ts";
import type { LabelMessage, LabelScores } from "./labels.ts";

/** One piece of evidence, and the Gaussian in `direction · weights` that stands in for it. */
export interface Site {
  readonly kind: Constraint["kind"] | "positive";
  readonly answer: string | undefined;
  /** The factors, and then the winner's noise. */
  readonly direction: Vector;
  readonly labels: readonly LabelMessage[];
  /** The variance of the gap's error, in units of that of one option's score. */
  readonly noises: number;
  readonly attention: number;
  precision: number;
  shift: number;
  /** How likely it is by all the other evidence, if the user meant it. */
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
  labels: LabelScores,
): Group[] {
  const size = directed.length + 1;
  const directions = createVectors(directed.filter(Boolean).length + constraints.length, size);
  let used = 0;
  const createSite = (kind: Site["kind"], constraint?: Constraint): Site => ({
    kind,
    answer: constraint?.answer,
    direction: directions[used++],
    labels: constraint?.terms.map((term) => labels.connect(term)) ?? [],
    // A pick's winner has its noise apart.
    noises: kind === "pick" ? 1 : 2 * (constraint?.vagueness ?? 1) ** 2,
    attention: constraint?.attention ?? 1,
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
  constraints.forEach((constraint, index) => {
    const { kind, difference, answer } = constraint;
    const site = createSite(kind, constraint);
    site.direction.set(difference);
    if (kind === "pick") site.direction[size - 1] = 1;
    const previous = constraints[index - 1];
    if (kind === "pick" && previous?.kind === kind && previous.answer === answer)
      groups.at(-1)?.push(site);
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

/** How likely a tie is to come of a slip, against one between options that are truly level. */
const STRAY_TIE = 0.5;

/** How likely a group is if the user meant it, and if they slipped onto any other option. */
export function likelihoodsOf(group: Group): [meant: number, slipped: number] {
  const holds = jointChance(group);
  if (isPreference(group)) return [holds, (1 - holds) / group.length];
  return [holds, group[0].kind === "tie" ? STRAY_TIE : holds];
}

export function slipChance(group: Group, slipRate: number): number {
  const [meant, slipped] = likelihoodsOf(group);
  return (slipped * slipRate) / (slipped * slipRate + meant * (1 - slipRate));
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
  if (site.kind === "scale") return tiltScale(site, mean, variance, noise);
  const width = site.noises * noise * noise;
  if (site.kind === "tie") return tiltTie(site, mean, variance, width, slipRate);
  // A probit on a floor: a slip excuses all of its answer's picks at once, and inattention this one.
  const astray = slipRate / group.length;
  const floor = astray / ((1 - slipRate - astray) * jointChance(group, site));
  const deviation = Math.sqrt(variance + width);
  const z = mean / deviation;
  site.holds = 1 - site.attention + site.attention * normalCdf(z);
  const slope = (site.attention * normalPdf(z)) / ((floor + site.holds) * deviation);
  return { slope, bend: slope * (slope + z / deviation) };
}

/** A bell around zero, as wide as the noise, on a floor of slips. */
function tiltTie(
  site: Site,
  mean: number,
  variance: number,
  width: number,
  slipRate: number,
): Tilt {
  const spread = variance + width;
  site.holds = Math.sqrt(width / spread) * Math.exp((-0.5 * mean * mean) / spread);
  const trust = 1 - slipChance([site], slipRate);
  const pull = -mean / spread;
  return { slope: trust * pull, bend: trust / spread - trust * (1 - trust) * pull * pull };
}

/**
 * A measurement's density is proportional to the unit that it was made in. Without this, shrinking
 * every weight would explain all ratings best. Laplace's approximation, at the mode.
 */
function tiltScale(site: Site, mean: number, variance: number, noise: number): Tilt {
  const mode = (mean + Math.sqrt(mean * mean + 4 * variance)) / 2;
  site.holds = mode / noise;
  return { slope: 1 / mode, bend: 1 / (mode * mode + variance) };
}

/** A stated direction has neither noise nor slips. */
function tiltPositive(mean: number, variance: number): Tilt {
  const deviation = Math.sqrt(variance);
  const slope = inverseMills(mean / deviation) / deviation;
  return { slope, bend: slope * (slope + mean / variance) };
}

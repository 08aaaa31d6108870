// Simulated listeners who tune a few dials. Their sweet spots are lopsided, coupled and mostly not
// quadratic, and some lie at the end of a dial.
import { type Random, randomNormal } from "../../lib/math/random.ts";
import { mean } from "../report.ts";
import type { Values } from "./catalogs.ts";
import { between, createPerson, type Person, pick, type Utility } from "./person.ts";

export interface Dial {
  readonly name: string;
  readonly type: "number";
  readonly range: readonly [number, number];
}

const RANGES = [
  [-12, 12],
  [0, 100],
  [200, 8000],
] as const;
/** The chance that a listener wants a dial at one of its ends. */
const EDGE_RATE = 0.15;
/** How much being off in the other dials, all together, counts as being off in this one. */
const COUPLING = 0.5;
/** How far a second peak is below the first, where a random setting would be 1 below it alone. */
const SECOND_PEAK = 0.25;
/** The random settings that give a listener's average and spread. */
const SAMPLES = 1000;

/** By distance from the sweet spot, where a random setting is at about 1. */
const FALLS: readonly ((distance: number) => number)[] = [
  (distance) => distance,
  (distance) => distance ** 1.5,
  (distance) => distance ** 0.7,
  (distance) => 1 - Math.exp(-(distance ** 2)),
  (distance) => Math.log1p((2 * distance) ** 2),
];

export function createDials(length: number): Dial[] {
  return Array.from({ length }, (_, index) => ({
    name: `dial${index + 1}`,
    type: "number",
    range: RANGES[index % RANGES.length],
  }));
}

/** From each dial's position between 0 and 1. */
export function settingAt(dials: readonly Dial[], positions: readonly number[]): Values {
  return Object.fromEntries(
    dials.map(({ name, range: [low, high] }, at) => [name, low + positions[at] * (high - low)]),
  );
}

/** 0 at the sweet spot, and -1 on average over the samples. */
function drawPeak(dials: readonly Dial[], samples: readonly Values[], random: Random): Utility {
  const tastes = dials.map((_, own) => ({
    ideal: random() < EDGE_RATE ? pick([0, 1], random) : between(0.1, 0.9, random),
    lopsided: 3 ** between(-0.5, 0.5, random),
    weight: Math.exp(0.5 * randomNormal(random)),
    mix: dials.map((_, other) =>
      other === own ? 1 : (COUPLING * randomNormal(random)) / Math.sqrt(dials.length - 1),
    ),
  }));
  const power = between(1, 3, random);
  const distance: Utility = (values) => {
    const offsets = dials.map(
      ({ name, range: [low, high] }, at) =>
        (Number(values[name]) - low) / (high - low) - tastes[at].ideal,
    );
    const errors = tastes.map(({ lopsided, weight, mix }) => {
      const error = mix.reduce((total, share, at) => total + share * offsets[at], 0);
      return (weight * (error > 0 ? error * lopsided : -error / lopsided)) ** power;
    });
    return mean(errors) ** (1 / power);
  };
  const fall = pick(FALLS, random);
  const usual = mean(samples.map(distance));
  const depth = mean(samples.map((values) => fall(distance(values) / usual)));
  return (values) => -fall(distance(values) / usual) / depth;
}

export function drawListener(dials: readonly Dial[], peaks: number, random: Random): Person {
  const samples = Array.from({ length: SAMPLES }, () => settingAt(dials, dials.map(random)));
  const hills = Array.from({ length: peaks }, () => drawPeak(dials, samples, random));
  const utility: Utility = (values) =>
    Math.max(...hills.map((hill, index) => hill(values) - index * SECOND_PEAK));
  return createPerson(utility, samples.map(utility), random, 0);
}

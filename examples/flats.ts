// A marketplace of flats to rent. Every flat, district and figure here is made up, by a seeded draw.
import { type Random, randomIndex, seededRandom } from "../lib/math/random.ts";
import type { Item } from "../lib/model/items.ts";
import type { Example } from "./index.ts";

const FLATS = 240;

/** The monthly rent of a square metre, and the minutes to the centre. */
const DISTRICTS: [name: string, rate: number, minutes: number][] = [
  ["Old Town", 24, 5],
  ["Harbour", 21, 12],
  ["Museum Hill", 22, 10],
  ["Canal Side", 18, 16],
  ["University", 17, 18],
  ["Millbrook", 14, 26],
  ["North Fields", 12, 34],
  ["Station Quarter", 15, 9],
  ["Orchard", 13, 30],
  ["Lakeside", 16, 40],
];

/** The share of flats that have it, and the share that it adds to the rent. */
const AMENITIES: [name: string, share: number, premium: number][] = [
  ["balcony", 0.45, 0.05],
  ["lift", 0.4, 0.03],
  ["dishwasher", 0.5, 0.02],
  ["parking", 0.3, 0.06],
  ["garden", 0.15, 0.08],
  ["furnished", 0.25, 0.1],
  ["bike storage", 0.35, 0.01],
  ["fireplace", 0.06, 0.04],
];

/** Of landlords, who give no energy rating. */
const UNRATED = 0.1;
const RATINGS = ["D", "C", "B", "A"];

function drawFlat(index: number, random: Random): Item {
  const [district, rate, minutes] = DISTRICTS[randomIndex(DISTRICTS.length, random)];
  const bedrooms = 1 + Math.floor(4 * random() ** 1.5);
  const area = 15 + 20 * bedrooms + randomIndex(25, random);
  const amenities = AMENITIES.filter(([, share]) => random() < share);
  const premium = amenities.reduce((total, each) => total + each[2], 0.8 + 0.3 * random());
  const values = {
    rent: 10 * Math.round((area * rate * premium) / 10),
    area,
    bedrooms,
    minutes: minutes + randomIndex(8, random),
    pets: random() < 0.4,
    energy: random() < UNRATED ? null : RATINGS[randomIndex(RATINGS.length, random)],
    district,
    amenities: amenities.map(([name]) => name),
  };
  return { id: `flat-${index + 1}`, values, meta: { name: `${bedrooms}-bed flat in ${district}` } };
}

const random = seededRandom("flats");

export const flats: Example = {
  model: {
    learner: "bayesian",
    attributes: [
      { name: "rent", type: "number", better: "lower", unit: "EUR" },
      { name: "area", type: "number", better: "higher", unit: "m2" },
      { name: "bedrooms", type: "number" },
      { name: "minutes", type: "number", better: "lower", shape: "line", unit: "min" },
      { name: "pets", type: "boolean" },
      { name: "energy", type: "category", values: RATINGS, better: "higher" },
      { name: "district", type: "category" },
      { name: "amenities", type: "tags" },
    ],
  },
  items: Array.from({ length: FLATS }, (_, index) => drawFlat(index, random)),
};

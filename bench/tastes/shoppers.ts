// Simulated shoppers on a real catalog. Their curves are drawn in the attributes' own units, from
// several families, so that no one learner's form fits them all.
import { type Random, randomNormal, shuffle } from "../../lib/math/random.ts";
import { quantile } from "../report.ts";
import type { Attribute, Catalog, Values } from "./catalogs.ts";
import {
  between,
  createPerson,
  deviation,
  type Option,
  type Person,
  pick,
  type Utility,
} from "./person.ts";

/** Straight lines; diminishing returns and sweet spots; or those with a budget and floors. */
export const KINDS = ["straight", "curved", "strict"] as const;
export type Kind = (typeof KINDS)[number];

export interface Shopper extends Person {
  /** Whether it breaks one of their limits, or is in the worse half of the catalog. */
  rejects(option: Option): boolean;
}

type Curve = (value: number) => number;
type Limit = (values: Values) => boolean;

/** Of the numbers with no `better`. A curved shopper wants more or less of the others. */
const SWEET_SPOT_SHARE = 0.8;
/** What breaking a limit costs, in standard deviations of the shopper's utility without limits. */
const LIMIT_COST = 2;
/** A limit is dropped if it would leave less than this share of the catalog. */
const LEAST_ALLOWED = 0.05;

/** By distance from the sweet spot, in widths: a tent, a bell, a plateau, a cusp, a soft parabola. */
const FALLS: readonly Curve[] = [
  (distance) => Math.min(distance, 3),
  (distance) => 1 - Math.exp(-(distance ** 2) / 2),
  (distance) => 1 - 1 / (1 + distance ** 4),
  (distance) => Math.sqrt(distance),
  (distance) => Math.log1p(distance ** 2),
];

function drawDiminishing(column: readonly number[], random: Random): Curve {
  const least = quantile(column, 0);
  const usual = quantile(column, between(0.4, 0.9, random)) - least || deviation(column);
  const power = between(0.3, 0.7, random);
  const curve = pick<Curve>(
    [
      (amount) => Math.log(0.2 + amount),
      (amount) => amount ** power,
      (amount) => 1 - Math.exp(-amount),
      (amount) => amount / (1 + amount),
    ],
    random,
  );
  return (value) => curve(Math.max(0, value - least) / usual);
}

/** Each side has a width of its own, and one side costs up to three times the other. */
function drawSweetSpot(column: readonly number[], random: Random): Curve {
  const ideal = quantile(column, between(0.1, 0.9, random));
  const [below, above] = [0.05, 0.95].map(
    (share) =>
      between(0.3, 1, random) * (Math.abs(quantile(column, share) - ideal) || deviation(column)),
  );
  const fall = pick(FALLS, random);
  const lopsided = 3 ** between(-1, 1, random);
  return (value) =>
    value < ideal ? -fall((ideal - value) / below) : -lopsided * fall((value - ideal) / above);
}

/** A grade counts by its place in the order, and a boolean as 0 or 1. */
function amountOf(attribute: Attribute): Utility {
  const { name } = attribute;
  if (attribute.type !== "category") return (values) => Number(values[name]);
  return (values) => attribute.values.indexOf(String(values[name]));
}

function drawCurve(kind: Kind, attribute: Attribute, column: number[], random: Random): Curve {
  const { better } = attribute;
  const sign = (better ?? pick(["higher", "lower"], random)) === "higher" ? 1 : -1;
  if (attribute.type === "category") {
    let total = 0;
    const worths = attribute.values.map(() => {
      total += sign * random();
      return better ? total : randomNormal(random);
    });
    return (place) => worths[place];
  }
  if (kind === "straight" || attribute.type === "boolean") return (value) => sign * value;
  if (!better && random() < SWEET_SPOT_SHARE) return drawSweetSpot(column, random);
  const curve = drawDiminishing(column, random);
  return (value) => sign * curve(value);
}

/** An attribute's weight is how far it moves utility over the catalog. A few matter most. */
function drawTerm(kind: Kind, attribute: Attribute, { items }: Catalog, random: Random): Utility {
  const amount = amountOf(attribute);
  const column = items.map(({ values }) => amount(values)).sort((left, right) => left - right);
  const curve = drawCurve(kind, attribute, column, random);
  const weight = Math.exp(0.7 * randomNormal(random)) / (deviation(column.map(curve)) || 1);
  return (values) => weight * curve(amount(values));
}

/** A budget on the price, where there is one, and one or two floors: on directed attributes first. */
function drawLimits({ attributes, items }: Catalog, random: Random): Limit[] {
  const ordered = shuffle(attributes, random)
    .filter(({ type, better }) => type === "number" || better)
    .sort((left, right) => Number(!left.better) - Number(!right.better));
  const budget = ordered.filter(({ name }) => name === "price");
  const floors = ordered.filter(({ name }) => name !== "price").slice(0, pick([1, 2], random));
  const limits: Limit[] = [];
  let allowed = items;
  for (const attribute of [...budget, ...floors]) {
    const amount = amountOf(attribute);
    const sign = attribute.better === "lower" ? -1 : 1;
    const column = items.map(({ values }) => sign * amount(values));
    const floor = quantile(column, between(0.2, 0.6, random));
    const limit: Limit = (values) => sign * amount(values) >= floor;
    const left = allowed.filter(({ values }) => limit(values));
    if (left.length < LEAST_ALLOWED * items.length) continue;
    limits.push(limit);
    allowed = left;
  }
  return limits;
}

/** `random` draws the taste, and then goes on to draw the noise in each answer. */
export function drawShopper(kind: Kind, catalog: Catalog, random: Random): Shopper {
  const terms = catalog.attributes.map((each) => drawTerm(kind, each, catalog, random));
  const liking: Utility = (values) => terms.reduce((total, term) => total + term(values), 0);
  const limits = kind === "strict" ? drawLimits(catalog, random) : [];
  const cost = LIMIT_COST * deviation(catalog.items.map(({ values }) => liking(values)));
  const broken = (values: Values): number => limits.filter((limit) => !limit(values)).length;
  const utility: Utility = (values) => liking(values) - cost * broken(values);
  const utilities = catalog.items.map(({ values }) => utility(values));
  const median = quantile(utilities, 0.5);
  return {
    ...createPerson(utility, utilities, random),
    rejects: ({ values }) => broken(values) > 0 || utility(values) < median,
  };
}

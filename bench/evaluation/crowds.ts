// Simulated crowds on a real catalog. Each member's utility is a blend of a few curved shoppers'.
import type { Answer, Log, Model } from "../../lib/index.ts";
import { type Random, randomIndex, randomNormal, shuffle } from "../../lib/math/random.ts";
import type { Catalog } from "../tastes/catalogs.ts";
import { createPerson, deviation, type Option, type Person } from "../tastes/person.ts";
import { drawShopper } from "../tastes/shoppers.ts";

const TASTES = 6;
/** Of the three planted segments. */
const SHARES = [0.5, 0.3, 0.2];
/** Over the items. Planted tastes that are more alike than this are drawn again. */
const MOST_CORRELATION = 0.5;

type Blend = (random: Random, kind: number) => number[];

function around(centre: number[], spread: number, random: Random): number[] {
  return Array.from(
    { length: TASTES },
    (_, at) => (centre[at] ?? 0) + spread * randomNormal(random),
  );
}

/** Only `planted` has segments. */
const BLENDS = {
  random: () => [1],
  alike: () => [1],
  varied: (random) => around([1], 0.5, random),
  flat: (random) => {
    const along = random();
    return around([along, 1 - along], 0.1, random);
  },
  skewed: (random) => around([1, -0.7 * Math.log(1 - random())], 0.1, random),
  "heavy tails": (random) => around([1], 0.3 * Math.exp(0.7 * randomNormal(random)), random),
  planted: (random, kind) => around([0, 0, 0].with(kind, 1), 0.1, random),
} satisfies Record<string, Blend>;

export type Shape = keyof typeof BLENDS;
export const SHAPES = Object.keys(BLENDS) as Shape[];

export interface Member {
  /** Their planted segment. */
  readonly kind: number;
  readonly choose: Person["choose"];
}

/** Each item's utility under each taste, with a mean of 0 and a standard deviation of 1. */
function drawTastes(catalog: Catalog, random: Random): number[][] {
  const tastes: number[][] = [];
  while (tastes.length < TASTES) {
    const { utility } = drawShopper("curved", catalog, random);
    const raw = catalog.items.map(({ values }) => utility(values));
    const [centre, size] = [raw.reduce((a, b) => a + b) / raw.length, deviation(raw)];
    const taste = raw.map((each) => (each - centre) / size);
    const isLike = (other: number[]): boolean =>
      other.reduce((sum, each, at) => sum + each * taste[at], 0) > MOST_CORRELATION * raw.length;
    // A catalog may have no third taste unlike the first two, so now and then they are dropped.
    if (tastes.length >= SHARES.length || !tastes.some(isLike)) tastes.push(taste);
    else if (random() < 0.01) tastes.length = 0;
  }
  return tastes;
}

/** Gives a function that draws one member. */
export function drawCrowd(shape: Shape, catalog: Catalog, random: Random): () => Member {
  const tastes = drawTastes(catalog, random);
  const rows = new Map(catalog.items.map(({ values }, row) => [values, row]));
  const byId = new Map(catalog.items.map((item) => [item.id, item]));
  return () => {
    let [kind, left] = [0, random()];
    while (left > SHARES[kind]) left -= SHARES[kind++];
    if (shape === "random") return { kind, choose: ({ length }) => randomIndex(length, random) };
    const amounts = BLENDS[shape](random, kind);
    const utilities = catalog.items.map((_, row) =>
      amounts.reduce((sum, amount, at) => sum + amount * tastes[at][row], 0),
    );
    const person = createPerson((values) => utilities[rows.get(values) ?? 0], utilities, random);
    return {
      kind,
      choose: (options) => person.choose(options.map(({ id = "" }) => byId.get(id) as Option)),
    };
  };
}

export interface Survey {
  readonly users: number;
  /** Each user's answers to Rather's questions, and then their choices between random pairs. */
  readonly asked?: number;
  readonly unasked?: number;
}

export function survey(
  model: Model,
  { items }: Catalog,
  drawMember: () => Member,
  { users, asked = 0, unasked = 0 }: Survey,
  random: Random,
): { logs: Map<string, Log>; kinds: number[] } {
  const logs = new Map<string, Log>();
  const kinds = Array.from({ length: users }, () => {
    const [{ kind, choose }, id] = [drawMember(), String(random())];
    const user = model.user(id);
    const answer = (options: Option[]): Answer => ({
      type: "choice",
      options: options.map((option) => String(option.id)),
      chosen: choose(options),
    });
    let question = asked > 0 ? user.question().question : null;
    for (let left = asked; question && left > 0; left--)
      question = user.answer(answer(question.options as Option[])).question;
    if (unasked > 0)
      user.answer(
        Array.from({ length: unasked }, () => answer(shuffle(items, random).slice(0, 2))),
      );
    logs.set(id, user.log());
    return kind;
  });
  return { logs, kinds };
}

/** The share of users who are in the segment that holds most of their kind, if that is no other kind's. */
export function placedRightly(
  kinds: readonly number[],
  segments: readonly (number | null)[],
): number {
  const best = new Map<number | null, number>();
  for (const kind of new Set(kinds)) {
    const own = segments.filter((_, user) => kinds[user] === kind);
    const [most] = [...Map.groupBy(own, (each) => each).values()].sort(
      (a, b) => b.length - a.length,
    );
    best.set(most[0], Math.max(most.length, best.get(most[0]) ?? 0));
  }
  return [...best.values()].reduce((a, b) => a + b) / kinds.length;
}

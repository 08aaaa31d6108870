// Real people's film ratings, against a popularity list. The files are `movies.csv` (movieId, year,
// genres) and `ratings.csv` (userId, movieId, rating), from MovieLens (Harper and Konstan, 2015).
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import { seededRandom, shuffle } from "../../lib/math/random.ts";
import { mean, printTable } from "../report.ts";
import { agreement } from "./agreement.ts";
import { estimate } from "./cells.ts";
import { type Contents, createInformedModel, scoresOf } from "./library.ts";
import type { Settings } from "./settings.ts";

const LEAST_RATINGS = 20;
const GIVEN = 10;
const HELD_OUT = 40;
/** The popularity list counts each film as having this many more ratings at the rater's mean. */
const DAMPING = 3;

/** As the API takes it. */
export interface Rating {
  readonly type: "rating";
  readonly item: string;
  readonly value: number;
  readonly scale: [number, number];
}

export interface Films extends Contents {
  /** The ratings of each user at an even index. */
  readonly population: Rating[][];
  /** The other users, but for those whose held-out ratings are all equal. */
  readonly newcomers: { given: Rating[]; heldOut: Rating[] }[];
}

export function loadFilms(folder: string, seed: string): Films {
  const read = (file: string) => csvParse(readFileSync(join(folder, file), "utf8"));
  const users = [...Map.groupBy(read("ratings.csv"), ({ userId }) => Number(userId))]
    .filter(([, rows]) => rows.length >= LEAST_RATINGS)
    .sort(([left], [right]) => left - right)
    .map(([, rows]) =>
      rows.map(
        (row): Rating => ({
          type: "rating",
          item: row.movieId,
          value: Number(row.rating),
          scale: [0.5, 5],
        }),
      ),
    );
  const random = seededRandom(seed);
  return {
    attributes: [
      { name: "year", type: "number" },
      { name: "genres", type: "tags" },
    ],
    items: read("movies.csv").map(({ movieId, year, genres }) => ({
      id: movieId,
      values: { year: Number(year), genres: genres.split("|") },
    })),
    population: users.filter((_, index) => index % 2 === 0),
    newcomers: users
      .filter((_, index) => index % 2 === 1)
      .map((ratings) => shuffle(ratings, random))
      .map((all) => ({ given: all.slice(0, GIVEN), heldOut: all.slice(GIVEN, GIVEN + HELD_OUT) }))
      .filter(({ heldOut }) => heldOut.some(({ value }) => value !== heldOut[0].value)),
  };
}

export function popularityOf(population: readonly Rating[][]): Map<string, number> {
  const leads = population.flatMap((ratings) => {
    const usual = mean(ratings.map(({ value }) => value));
    return ratings.map(({ item, value }) => ({ item, lead: value - usual }));
  });
  return new Map(
    [...Map.groupBy(leads, ({ item }) => item)].map(([item, all]) => [
      item,
      all.reduce((total, { lead }) => total + lead, 0) / (all.length + DAMPING),
    ]),
  );
}

export function judge(heldOut: readonly Rating[], scores: ReadonlyMap<string, number>): number {
  return agreement(
    heldOut.map(({ value }) => value),
    heldOut.map(({ item }) => scores.get(item) ?? 0),
  );
}

export async function reportRatings({ data, seed, current }: Settings): Promise<void> {
  if (!data) throw new Error("The ratings are read from a data folder, and none was given.");
  const films = loadFilms(join(data, "ratings"), seed);
  const model = await createInformedModel(current, films, films.population);
  const popularity = popularityOf(films.population);
  const listed = films.newcomers.map(({ heldOut }) => judge(heldOut, popularity));
  const rows = [0, GIVEN].map((count) => {
    const shares = films.newcomers.map(({ given, heldOut }, index) => {
      const user = model.user(`new${index}`);
      if (count > 0) user.answer(given);
      return judge(heldOut, scoresOf(user, { items: heldOut.map(({ item }) => item) }));
    });
    const leads = shares.map((share, index) => share - listed[index]);
    return [`${count} ratings`, estimate(shares), estimate(leads)];
  });
  printTable(
    `Held-out pairs of films in the right order, for ${listed.length} people`,
    ["Ranking", "Share", "Lead over the list"],
    [["popularity list", estimate(listed), "-"], ...rows],
  );
}

// Shoppers who never compare on request: they swipe on cards, or click in a ranked list.
import { type Random, seededRandom } from "../../lib/math/random.ts";
import { printTable } from "../report.ts";
import type { Catalog, Item } from "./catalogs.ts";
import { estimates } from "./cells.ts";
import { topOf, type User } from "./library.ts";
import { shopperSeeds } from "./pairs.ts";
import { type Option, type Person, pick } from "./person.ts";
import type { Settings } from "./settings.ts";
import { drawShopper, KINDS } from "./shoppers.ts";

const USERS = 30;
const LIST_LENGTH = 10;
/** The items that match a search, of which the list shows the top. */
const SEARCH_SIZE = 50;
/** The chance of reading no further after each entry of a list. */
const STOP_RATE = 0.25;

interface Visit {
  readonly user: User;
  readonly person: Person;
  readonly catalog: Catalog;
  readonly random: Random;
}

/** Gives one answer. */
export type Habit = (visit: Visit) => void;

function swipe({ user, person }: Visit, item: Option | undefined): void {
  if (item) user.answer({ type: person.likes(item) ? "like" : "dislike", item });
}

/** They click the best of what they read, so the top is often clicked for its place alone. */
function click(
  { user, person, random }: Visit,
  items: readonly Item[],
  request: object,
  type: string,
): void {
  const options = user.rank({ ...request, limit: LIST_LENGTH }).items.map(({ id }) => id);
  let read = 1;
  while (read < options.length && random() >= STOP_RATE) read++;
  const seen = options.slice(0, read).map((id) => items.find((item) => item.id === id) as Item);
  user.answer({ type, options, chosen: person.choose(seen) });
}

function search(visit: Visit, type: string): void {
  const draws = Array.from({ length: SEARCH_SIZE }, () => pick(visit.catalog.items, visit.random));
  const found = [...new Set(draws)];
  click(visit, found, { items: found.map(({ id }) => id) }, type);
}

export const SWIPE_OUR_CARDS: Habit = (visit) =>
  swipe(visit, visit.user.question({ size: 1 }).question?.options[0]);
export const CLICK_IN_SEARCH: Habit = (visit) => search(visit, "click");

async function reportHabits(
  settings: Settings,
  unit: string,
  checkpoints: readonly number[],
  habits: Record<string, Habit>,
): Promise<void> {
  const shops = settings.catalogs().map((catalog) => ({
    catalog,
    model: settings.current.createModel(catalog),
    top: topOf(catalog.items),
  }));
  const rows = KINDS.flatMap((kind) =>
    Object.entries(habits).map(([name, habit]) => {
      const regrets = shops.flatMap(({ catalog, model, top }) =>
        shopperSeeds(settings, catalog, kind, USERS).map((seed) => {
          const [user, random] = [model.user(seed), seededRandom(seed)];
          const person = drawShopper(kind, catalog, random);
          let answers = 0;
          return checkpoints.map((checkpoint) => {
            for (; answers < checkpoint; answers++) habit({ user, person, catalog, random });
            return person.regret(top(user));
          });
        }),
      );
      return [kind, name, regrets.length, ...estimates(regrets)];
    }),
  );
  const header = ["Shoppers", "Shown", "Users", ...checkpoints.map((count) => `${count} ${unit}`)];
  printTable(`Regret of the top item after ${unit}, over all catalogs`, header, rows);
}

export function reportSwipes(settings: Settings): Promise<void> {
  return reportHabits(settings, "swipes", [0, 10, 20], {
    "our cards": SWIPE_OUR_CARDS,
    "random cards": (visit) => swipe(visit, pick(visit.catalog.items, visit.random)),
  });
}

/** A click sent as a choice claims to beat all of the list, read or not. */
export function reportClicks(settings: Settings): Promise<void> {
  return reportHabits(settings, "clicks", [0, 10, 30], {
    "the catalog's top": (visit) => click(visit, visit.catalog.items, {}, "click"),
    "the same, sent as choices": (visit) => click(visit, visit.catalog.items, {}, "choice"),
    "a search's top": CLICK_IN_SEARCH,
    "a search's top, sent as choices": (visit) => search(visit, "choice"),
  });
}

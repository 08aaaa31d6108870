// Shoppers who change their tastes after a long history, beside the same shoppers if they do not.
import { seededRandom } from "../../lib/math/random.ts";
import { printTable } from "../report.ts";
import { estimates } from "./cells.ts";
import { topOf, type User } from "./library.ts";
import { shopperSeeds } from "./pairs.ts";
import type { Person } from "./person.ts";
import { libraryAdvisor, runSession } from "./session.ts";
import type { Settings } from "./settings.ts";
import { drawShopper, KINDS } from "./shoppers.ts";

const BEFORE = 100;
const AFTER = 25;
const USERS = 12;

export async function reportChanges(settings: Settings): Promise<void> {
  const catalogs = settings.catalogs();
  const rows: string[][] = [];
  for (const kind of KINDS)
    for (const library of settings.libraries) {
      const regrets: number[][] = [];
      for (const catalog of catalogs) {
        const [model, top] = [library.createModel(catalog), topOf(catalog.items)];
        const run = async (user: User, person: Person, ...at: number[]): Promise<number[]> =>
          (await runSession(libraryAdvisor(user, top), person, at)).regrets;
        for (const seed of shopperSeeds(settings, catalog, kind, USERS)) {
          const old = drawShopper(kind, catalog, seededRandom(seed));
          const changed = drawShopper(kind, catalog, seededRandom(`${seed}/changed`));
          const user = model.user(seed);
          regrets.push([
            ...(await run(user, old, BEFORE)),
            ...(await run(model.user(seed, user.log()), old, AFTER)),
            ...(await run(user, changed, 0, AFTER)),
            ...(await run(model.user(seed), changed, AFTER)),
          ]);
        }
      }
      rows.push([kind, library.name, String(regrets.length), ...estimates(regrets)]);
    }
  printTable(
    "Regret around a change of mind",
    [
      "Shoppers",
      "Method",
      "Users",
      `After ${BEFORE} pairs`,
      `No change, ${AFTER} later`,
      "At the change",
      `${AFTER} later`,
      `History erased, ${AFTER} later`,
    ],
    rows,
  );
}

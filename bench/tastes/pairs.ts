// Shoppers who answer the pairs that each method picks: how fast it learns, whether its confidence
// is true, and whether its questions are easy to answer.
import { seededRandom } from "../../lib/math/random.ts";
import { mean, percent, printTable } from "../report.ts";
import type { Catalog } from "./catalogs.ts";
import { CONFIDENCE_HEADER, confidenceCells, estimates, PATIENCE, stepCell } from "./cells.ts";
import { topOf } from "./library.ts";
import { libraryAdvisor, type Method, runSession, type Session } from "./session.ts";
import { type Settings, userSeeds } from "./settings.ts";
import { drawShopper, KINDS, type Kind } from "./shoppers.ts";

const CHECKPOINTS = [6, 12, 24];
const USERS = 60;
/** Questions are judged on the first ones, which are all that most users see. */
const JUDGED_PAIRS = 12;

interface Result extends Session {
  readonly catalog: string;
  readonly kind: Kind;
  readonly method: string;
  readonly differences: number;
  readonly bothRejected: number;
}

/** A shopper on a very large catalog is slow to draw, so it has a quarter as many. */
export function shopperSeeds(
  settings: Settings,
  { name, items }: Catalog,
  kind: Kind,
  usual: number,
): string[] {
  return userSeeds(settings, `${name}/${kind}`, items.length > 10_000 ? usual / 4 : usual);
}

function methodsFor({ libraries, botorch }: Settings, catalog: Catalog): Method[] {
  const top = topOf(catalog.items);
  const ours = libraries.map((library): Method => {
    const model = library.createModel(catalog);
    return { name: library.name, advise: (seed) => libraryAdvisor(model.user(seed), top) };
  });
  return botorch ? [...ours, botorch.onCatalog(catalog)] : ours;
}

async function meet(method: Method, catalog: Catalog, kind: Kind, seed: string): Promise<Result> {
  const shopper = drawShopper(kind, catalog, seededRandom(seed));
  const session = await runSession(method.advise(seed), shopper, CHECKPOINTS, PATIENCE);
  const pairs = session.turns
    .slice(0, JUDGED_PAIRS)
    .flatMap(({ options }) => (options ? [options] : []));
  const differences = pairs.map(
    ([first, second]) =>
      catalog.attributes.filter(({ name }) => first.values[name] !== second.values[name]).length,
  );
  return {
    ...session,
    catalog: catalog.name,
    kind,
    method: method.name,
    differences: mean(differences),
    bothRejected: mean(pairs.map((options) => Number(options.every(shopper.rejects)))),
  };
}

/** A row for each value of `key`, which is also its first cells. */
function rowsBy(
  results: readonly Result[],
  key: (result: Result) => string[],
  cells: (group: Result[]) => string[],
): string[][] {
  const groups = Map.groupBy(results, (result) => key(result).join());
  return [...groups.values()].map((group) => [...key(group[0]), ...cells(group)]);
}

export async function reportPairs(settings: Settings): Promise<void> {
  const results: Result[] = [];
  for (const catalog of settings.catalogs()) {
    const methods = methodsFor(settings, catalog);
    for (const kind of KINDS)
      for (const seed of shopperSeeds(settings, catalog, kind, USERS))
        for (const method of methods) results.push(await meet(method, catalog, kind, seed));
  }
  const header = ["Method", "Users", ...CHECKPOINTS.map((n) => `${n} pairs`), ...CONFIDENCE_HEADER];
  const learning = (group: Result[]): string[] => [
    String(group.length),
    ...estimates(group.map(({ regrets }) => regrets)),
    ...confidenceCells(group),
  ];
  printTable(
    "Regret of the top item, by catalog",
    ["Catalog", "Shoppers", ...header],
    rowsBy(results, ({ catalog, kind, method }) => [catalog, kind, method], learning),
  );
  printTable(
    "Regret of the top item, over all catalogs",
    ["Shoppers", ...header],
    rowsBy(results, ({ kind, method }) => [kind, method], learning),
  );
  printTable(
    `The first ${JUDGED_PAIRS} pairs`,
    ["Catalog", "Method", "Attributes that differ", "Both rejected", "CPU ms a step"],
    rowsBy(
      results,
      ({ catalog, method }) => [catalog, method],
      (group) => [
        mean(group.map(({ differences }) => differences)).toFixed(1),
        percent(mean(group.map(({ bothRejected }) => bothRejected))),
        stepCell(group),
      ],
    ),
  );
}

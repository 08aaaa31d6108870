// Short runs that each give a few figures. The same users meet every value of a constant.
import { join } from "node:path";
import { createModel } from "../../lib/index.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { loadStudy } from "../learning/studies.ts";
import { mean } from "../report.ts";
import { agreement } from "../tastes/agreement.ts";
import { type Catalog, loadCatalogs, type Values } from "../tastes/catalogs.ts";
import {
  createInformedModel,
  loadLibrary,
  type Model,
  scoresOf,
  topOf,
  type User,
} from "../tastes/library.ts";
import { createDials, drawListener } from "../tastes/listeners.ts";
import { deviation, type Option } from "../tastes/person.ts";
import { judge, loadFilms } from "../tastes/ratings.ts";
import { libraryAdvisor, runSession, type Session } from "../tastes/session.ts";
import { drawShopper, KINDS, type Shopper } from "../tastes/shoppers.ts";
import { CLICK_IN_SEARCH, type Habit, SWIPE_OUR_CARDS } from "../tastes/singles.ts";

export type Figures = Record<string, number>;
export type ProbeName =
  | "pairs"
  | "swipes"
  | "clicks"
  | "strength"
  | "changes"
  | "dials"
  | "films"
  | "studies"
  | "max-margin";
/** Gives one entry for each user, always in the same order. */
type Probe = () => Promise<Figures[]>;

const root = join(import.meta.dirname, "../..");
const library = await loadLibrary("current", root, "bayesian");
const maxMargin = await loadLibrary("current", root, "max-margin");

/** The studies whose population halves constants may be tuned on. */
const STUDIES = ["cars_us", "electricity", "swiss_route"];
const FEW_USERS = 25;

interface Visit {
  readonly seed: string;
  readonly user: User;
  readonly person: Shopper;
  readonly catalog: Catalog;
  readonly top: (user: User) => Values;
}

async function overShoppers(
  count: number,
  meet: (visit: Visit, kind: string) => Promise<Figures>,
): Promise<Figures[]> {
  const runs: Figures[] = [];
  for (const catalog of loadCatalogs("development")) {
    const [model, top] = [library.createModel(catalog), topOf(catalog.items)];
    for (const kind of KINDS) {
      for (let index = 0; index < count; index++) {
        const seed = `constants/${catalog.name}/${kind}/${index}`;
        const person = drawShopper(kind, catalog, seededRandom(seed));
        runs.push(await meet({ seed, user: model.user(seed), person, catalog, top }, kind));
      }
    }
  }
  return runs;
}

function confidenceFigures({ confident }: Session): Figures {
  return {
    "share confident": Number(confident !== undefined),
    ...(confident && { "regret at confident": confident.regret }),
  };
}

/** Over the whole catalog, where regret speaks of the top alone. */
function shareInOrder(user: User, person: Shopper, { items }: Catalog): number {
  const scores = scoresOf(user, {});
  return agreement(
    items.map(({ values }) => person.utility(values)),
    items.map(({ id }) => scores.get(id) ?? 0),
  );
}

async function pairs({ user, person, catalog, top }: Visit, kind: string): Promise<Figures> {
  const session = await runSession(libraryAdvisor(user, top), person, [10, 12, 14], 24);
  const asked = session.turns.slice(0, 12).flatMap(({ options }) => (options ? [options] : []));
  const differences = ([first, second]: readonly Option[]): number =>
    catalog.attributes.filter(({ name }) => first.values[name] !== second.values[name]).length;
  return {
    [`regret near 12, ${kind}`]: mean(session.regrets),
    "pairs in order": shareInOrder(user, person, catalog),
    ...confidenceFigures(session),
    differences: mean(asked.map(differences)),
    "both rejected": mean(asked.map((options) => Number(options.every(person.rejects)))),
  };
}

function after(count: number, habit: Habit): (visit: Visit) => Promise<Figures> {
  return async (visit) => {
    const random = seededRandom(visit.seed);
    for (let left = count; left > 0; left--) habit({ ...visit, random });
    return { [`regret at ${count}`]: visit.person.regret(visit.top(visit.user)) };
  };
}

/** Each person has their own idea of a strong preference: a half to one and a half deviations. */
async function strength({ seed, user, person, catalog, top }: Visit): Promise<Figures> {
  const utilities = catalog.items.map(({ values }) => person.utility(values));
  const strong = (0.5 + seededRandom(`${seed}/strong`)()) * deviation(utilities);
  let { question } = user.question();
  for (let left = 8; question && left > 0; left--) {
    const { options } = question;
    const gap = Math.abs(person.utility(options[0].values) - person.utility(options[1].values));
    const answer = { type: "choice", options, chosen: person.choose(options) };
    ({ question } = user.answer({ ...answer, strength: gap > strong ? "strong" : "slight" }));
  }
  return { "regret at 8": person.regret(top(user)) };
}

async function changes({ seed, user, person, catalog, top }: Visit): Promise<Figures> {
  const changed = drawShopper("curved", catalog, seededRandom(`${seed}/changed`));
  const steady = await runSession(libraryAdvisor(user, top), person, [40, 60]);
  const later = await runSession(libraryAdvisor(user, top), changed, [15, 25]);
  return { "regret, steady": mean(steady.regrets), "regret, changed": mean(later.regrets) };
}

/** Curved shoppers on one catalog, on their own and after 60 others. */
async function margins(count: number): Promise<Figures[]> {
  const [catalog] = loadCatalogs("development");
  const top = topOf(catalog.items);
  const meet = async (model: Model, seed: string): Promise<[regret: number, user: User]> => {
    const [user, person] = [model.user(seed), drawShopper("curved", catalog, seededRandom(seed))];
    return [
      mean((await runSession(libraryAdvisor(user, top), person, [10, 12, 14])).regrets),
      user,
    ];
  };
  const own = maxMargin.createModel(catalog);
  const logs: object[] = [];
  while (logs.length < 60)
    logs.push((await meet(own, `constants/earlier/${logs.length}`))[1].log());
  const informed = maxMargin.createModel(catalog, await own.fitPopulation(logs));
  const runs: Figures[] = [];
  for (let index = 0; index < count; index++) {
    const seed = `constants/margins/${index}`;
    const [[alone], [after]] = [await meet(own, seed), await meet(informed, seed)];
    runs.push({ "regret near 12": alone, "the same, with a population": after });
  }
  return runs;
}

async function dials(count: number): Promise<Figures[]> {
  const runs: Figures[] = [];
  for (const attributes of [2, 3, 6, 10].map(createDials)) {
    const model = library.createModel({ attributes, items: [] });
    for (let index = 0; index < count; index++) {
      const seed = `constants/${attributes.length}/${index}`;
      const advisor = libraryAdvisor(model.user(seed), (user) => user.best().values);
      const listener = drawListener(attributes, 1, seededRandom(seed));
      const session = await runSession(advisor, listener, [15, 30]);
      const [early, late] = session.regrets;
      runs.push({ "regret at 15": early, "regret at 30": late, ...confidenceFigures(session) });
    }
  }
  return runs;
}

/** A quarter of the population's raters stand in for newcomers, with the others and without. */
async function films(folder: string): Promise<Figures[]> {
  const all = loadFilms(folder, "constants");
  const earlier = all.population.filter((_, index) => index % 4 > 0);
  const models = [await createInformedModel(library, all, earlier), library.createModel(all)];
  return all.population.flatMap((ratings, index) => {
    const [given, heldOut] = [0, 1].map((half) => ratings.filter((_, at) => at % 2 === half));
    if (index % 4 > 0 || heldOut.every(({ value }) => value === heldOut[0].value)) return [];
    const [informed, alone] = models.map((model) => {
      const user = model.user("new");
      user.answer(given.slice(0, 10));
      return judge(heldOut, scoresOf(user, { items: heldOut.map(({ item }) => item) }));
    });
    return { "pairs in order": informed, "the same, with no population": alone };
  });
}

/** The population half alone, each of whose last two choices is held out. */
async function studies(folder: string): Promise<Figures[]> {
  const runs: Figures[] = [];
  for (const name of STUDIES) {
    const { attributes, respondents } = loadStudy(join(folder, name, "choices.csv"));
    const people = respondents.filter((_, index) => index % 2 === 0).map(({ answers }) => answers);
    const own = createModel({ attributes });
    const logs = people.map((answers) => {
      const user = own.user("earlier");
      user.answer(answers.slice(0, -2));
      return user.log();
    });
    const sources = { [name]: logs, [`from ${FEW_USERS} users`]: logs.slice(0, FEW_USERS) };
    for (const [label, earlier] of Object.entries(sources)) {
      const model = createModel({ attributes }, { population: await own.fitPopulation(earlier) });
      for (const [index, answers] of people.entries()) {
        const losses = answers.slice(-2).flatMap((answer) => {
          if (answer.type !== "choice") return [];
          const { items } = model.user("earlier", logs[index]).rank({ items: answer.options });
          return -Math.log(items.find((item) => item.index === answer.chosen)?.probability ?? 0);
        });
        if (losses.length > 0) runs.push({ [`log-loss, ${label}`]: mean(losses) });
      }
    }
  }
  return runs;
}

export function createProbes(flags: {
  effort: number;
  data?: string;
  studies?: string;
}): Record<ProbeName, Probe | undefined> {
  const { effort, data, studies: folder } = flags;
  return {
    pairs: () => overShoppers(20 * effort, pairs),
    swipes: () => overShoppers(15 * effort, after(15, SWIPE_OUR_CARDS)),
    clicks: () => overShoppers(10 * effort, after(20, CLICK_IN_SEARCH)),
    strength: () => overShoppers(30 * effort, strength),
    changes: () => overShoppers(4 * effort, changes),
    "max-margin": () => margins(80 * effort),
    dials: () => dials(15 * effort),
    films: data ? () => films(join(data, "ratings")) : undefined,
    studies: folder ? () => studies(folder) : undefined,
  };
}

// Items with no attributes, against a Bradley-Terry fit: a crowd's order, and one person's favourite.
import { type Random, randomIndex, randomNormal, seededRandom } from "../../lib/math/random.ts";
import { fitBradleyTerry, type Vote } from "../peers/bradley-terry.ts";
import { mean, printTable } from "../report.ts";
import { agreement } from "./agreement.ts";
import { estimate, estimates } from "./cells.ts";
import { type Contents, createInformedModel, type Model, scoresOf } from "./library.ts";
import { createPerson } from "./person.ts";
import { type Settings, userSeeds } from "./settings.ts";

const CROWD = { items: 600, votes: 9000, voters: [90, 900, 3000], runs: 4 };
/** How far a voter's own liking of an item is from its appeal, whose standard deviation is 1. */
const DISAGREEMENT = 0.7;
const FAVOURITE = { items: 50, users: 40, step: 10, early: 50, most: 1000 };

/** Has the person compare two items, and gives the index of the one picked. */
type Compare = (pair: readonly number[]) => number;
/** Asks one person this many more questions, and gives the item that is then on top. */
type Search = (questions: number) => number;

function plainItems(length: number): Contents {
  return { attributes: [], items: Array.from({ length }, (_, index) => ({ id: String(index) })) };
}

function drawWorths(length: number, random: Random): number[] {
  return Array.from({ length }, () => randomNormal(random));
}

function compareBy(worths: readonly number[], random: Random): Compare {
  const { choose } = createPerson(({ item }) => worths[Number(item)], worths, random);
  return (pair) => choose(pair.map((item) => ({ values: { item } })));
}

function voteAtRandom(count: number, compare: Compare, random: Random): Vote {
  const first = randomIndex(count, random);
  const pair = [first, (first + 1 + randomIndex(count - 1, random)) % count];
  const chosen = compare(pair);
  return [pair[chosen], pair[1 - chosen]];
}

/** The winner's side alternates, as it would on a screen. */
function toAnswer(vote: Vote, index: number): object {
  const chosen = index % 2;
  return { type: "choice", options: (chosen ? vote.toReversed() : vote).map(String), chosen };
}

async function orderByCrowd(settings: Settings, voters: number, seed: string): Promise<number[]> {
  const random = seededRandom(seed);
  const appeals = drawWorths(CROWD.items, random);
  const ballots = Array.from({ length: voters }, () => {
    const worths = appeals.map((appeal) => appeal + DISAGREEMENT * randomNormal(random));
    const compare = compareBy(worths, random);
    const length = CROWD.votes / voters;
    return Array.from({ length }, () => voteAtRandom(CROWD.items, compare, random));
  });
  const histories = ballots.map((votes) => votes.map(toAnswer));
  const model = await createInformedModel(settings.current, plainItems(CROWD.items), histories);
  const scores = scoresOf(model.user("newcomer"));
  const ours = agreement(
    appeals,
    appeals.map((_, item) => Number(scores.get(String(item)))),
  );
  const theirs = agreement(appeals, fitBradleyTerry(CROWD.items, ballots.flat()));
  return [ours, theirs, ours - theirs];
}

export async function reportVotes(settings: Settings): Promise<void> {
  const rows: unknown[][] = [];
  for (const voters of CROWD.voters) {
    const runs: number[][] = [];
    for (const seed of userSeeds(settings, `votes/${voters}`, CROWD.runs))
      runs.push(await orderByCrowd(settings, voters, seed));
    rows.push([voters, ...estimates(runs)]);
  }
  printTable(
    `Pairs in the right order, of ${CROWD.items} plain items after ${CROWD.votes} votes`,
    ["Voters", "A newcomer's ranking", "Bradley-Terry", "Difference"],
    rows,
  );
}

function searchByLibrary(model: Model, compare: Compare, seed: string): Search {
  const user = model.user(seed);
  let { question } = user.question();
  return (questions) => {
    for (let asked = 0; asked < questions && question; asked++) {
      const options = question.options.map(({ id }) => id);
      ({ question } = user.answer({
        type: "choice",
        options,
        chosen: compare(options.map(Number)),
      }));
    }
    return Number(user.rank({ limit: 1 }).items[0].id);
  };
}

function searchAtRandom(compare: Compare, seed: string): Search {
  const random = seededRandom(`${seed}/pairs`);
  const votes: Vote[] = [];
  return (questions) => {
    for (let asked = 0; asked < questions; asked++)
      votes.push(voteAtRandom(FAVOURITE.items, compare, random));
    const scores = fitBradleyTerry(FAVOURITE.items, votes);
    return scores.indexOf(Math.max(...scores));
  };
}

/** Everyone answers in step, until half of them have their very best item on top. */
function findFavourites(
  settings: Settings,
  start: (compare: Compare, seed: string) => Search,
): string[] {
  const { items, users, step, early, most } = FAVOURITE;
  const people = userSeeds(settings, "favourite", users).map((seed) => {
    const random = seededRandom(seed);
    const worths = drawWorths(items, random);
    return { worths, best: Math.max(...worths), search: start(compareBy(worths, random), seed) };
  });
  let [earlyRegret, needed] = ["", 0];
  for (let asked = step; asked <= most && !(earlyRegret && needed); asked += step) {
    const regrets = people.map(
      ({ worths, best, search }) => (best - worths[search(step)]) / (best - mean(worths)),
    );
    if (asked === early) earlyRegret = estimate(regrets);
    if (mean(regrets.map((regret) => Number(regret === 0))) >= 0.5) needed ||= asked;
  }
  return [String(people.length), earlyRegret, needed ? String(needed) : `over ${most}`];
}

export function reportFavourite(settings: Settings): void {
  const model = settings.current.createModel(plainItems(FAVOURITE.items));
  printTable(
    `One person's best of ${FAVOURITE.items} plain items`,
    ["Method", "Users", `Regret after ${FAVOURITE.early}`, "Questions until half have their best"],
    [
      ["our pairs", ...findFavourites(settings, (...person) => searchByLibrary(model, ...person))],
      ["random pairs, Bradley-Terry", ...findFavourites(settings, searchAtRandom)],
    ],
  );
}

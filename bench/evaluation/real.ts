// An evaluation of half of some real people, against a separate run on the other half. That run
// shares no code with it but the learner: it fits a population, ranks, and then sends the answer.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Answer, createModel, type Log, type Model, readStudy } from "../../lib/index.ts";
import { seededRandom, shuffle } from "../../lib/math/random.ts";
import { mean, printTable, standardError } from "../report.ts";
import { judge, loadFilms } from "../tastes/ratings.ts";
import type { Settings } from "./simulated.ts";

export function logsOf(model: Model, histories: readonly Answer[][]): Log[] {
  return histories.map((answers) => {
    const user = model.user("earlier");
    user.answer(answers.slice(-1000));
    return user.log();
  });
}

export function loadStudies(folder: string | undefined) {
  if (!folder) throw new Error("Studies are read from a folder, and --studies gave none.");
  return readdirSync(folder).map((name) => {
    const { attributes, respondents } = readStudy(readFileSync(join(folder, name, "choices.csv")));
    return { name, attributes, histories: respondents.map(({ answers }) => answers) };
  });
}

/** Both with the half-width of a 95% interval, and their difference in its own standard errors. */
function compare(value: number | null, [low, high]: number[], users: readonly number[][]): string {
  const all = users.flat();
  const separate = mean(all);
  const totals = users.map((own) => own.reduce((sum, each) => sum + each - separate, 0));
  const [reach, other] = [
    (high - low) / 2,
    (1.96 * standardError(totals) * users.length) / all.length,
  ];
  const z = (1.96 * (Number(value) - separate)) / Math.hypot(reach, other);
  return `${value?.toFixed(3)} ± ${reach.toFixed(3)} / ${separate.toFixed(3)} ± ${other.toFixed(3)} (${z.toFixed(1)})`;
}

export async function reportStudies({ studies }: Settings): Promise<void> {
  const rows: string[][] = [];
  for (const { name, attributes, histories } of loadStudies(studies)) {
    const plain = createModel({ attributes });
    const logs = logsOf(
      plain,
      histories.filter((_, index) => index % 2 === 0),
    );
    const { hitRate, logLoss, intervals } = await plain.evaluate(logs);
    const model = createModel({ attributes }, { population: await plain.fitPopulation(logs) });
    const runs = histories
      .filter((_, index) => index % 2 === 1)
      .map((answers) => {
        const user = model.user("new");
        return answers.slice(-40).flatMap((answer) => {
          if (answer.type !== "choice") return [];
          const { options: items, chosen, noneOffered } = answer;
          const [population, personal] = [false, true].map((personal) => {
            const { items: ranked, none = 0 } = user.rank({
              items: items as never,
              personal,
              noneOffered,
            });
            const chance = ranked.find(({ index }) => index === chosen)?.probability ?? none;
            const first = none > ranked[0].probability ? null : ranked[0].index;
            return { hit: Number(first === chosen), loss: -Math.log(chance) };
          });
          user.answer(answer);
          return { population, personal };
        });
      });
    const cells = (["population", "personal"] as const).flatMap((by) => [
      compare(
        hitRate[by],
        intervals?.hitRate[by] ?? [],
        runs.map((run) => run.map((each) => each[by].hit)),
      ),
      compare(
        logLoss[by],
        intervals?.logLoss[by] ?? [],
        runs.map((run) => run.map((each) => each[by].loss)),
      ),
    ]);
    rows.push([name, ...cells]);
  }
  printTable(
    "Evaluation / separate run (difference in standard errors)",
    ["Study", "Population: hit rate", "Log-loss", "Personal: hit rate", "Log-loss"],
    rows,
  );
}

export async function reportRatings({ ratings, seed }: Settings): Promise<void> {
  if (!ratings) throw new Error("Ratings are read from a folder, and --ratings gave none.");
  const { attributes, items, population: raters, newcomers } = loadFilms(ratings, seed);
  const plain = createModel({ attributes } as never, { items } as never);
  const random = seededRandom(seed);
  const logs = logsOf(
    plain,
    raters.map((own) => shuffle(own, random).slice(0, 40)),
  );
  const evaluation = await plain.evaluate(logs);
  const population = await plain.fitPopulation(logs);
  const model = createModel({ attributes } as never, { items, population } as never);
  const rows = (["population", "personal"] as const).map((by) => {
    const shares = newcomers.map(({ given, heldOut }) => {
      const user = model.user("new");
      user.answer(given);
      const ranked = user.rank({
        items: heldOut.map(({ item }) => item),
        personal: by === "personal",
      });
      return [judge(heldOut, new Map(ranked.items.map(({ id, score }) => [String(id), score])))];
    });
    const { hitRate, intervals } =
      evaluation.byAnswers.find(({ earlier }) => by === "personal" && earlier === 10) ?? evaluation;
    return [
      by === "personal" ? "After 10 ratings" : "Population",
      compare(hitRate[by], intervals?.hitRate[by] ?? [], shares),
    ];
  });
  printTable("Pairs of films in the right order", ["Ranking", "Evaluation / separate run"], rows);
}

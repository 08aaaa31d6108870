// `npm run bench:ratings -- FOLDER [--copies 10] [--memory]`: the film ratings of bench/tastes/ratings.ts
// through the HTTP API, with defaults. Each further copy has the same ratings, by new users of new films.
import { parseArgs } from "node:util";
import { type Meter, startMeter } from "../memory/meter.ts";
import { TRACE_FLAGS } from "../memory/trace.ts";
import { printMachine, printTable } from "../report.ts";
import { startService } from "../service.ts";
import { estimate } from "../tastes/cells.ts";
import { judge, loadFilms, popularityOf, type Rating } from "../tastes/ratings.ts";

const MODEL = "/v1/models/films";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    copies: { type: "string", default: "1" },
    seed: { type: "string", default: "report" },
    // Tracing memory slows every request, so the best times come from a run without it.
    memory: { type: "boolean", default: false },
  },
});
if (positionals.length !== 1) throw new Error("Name the folder with movies.csv and ratings.csv.");
const films = loadFilms(positionals[0], flags.seed);
const copies = Number(flags.copies);
// A fit's memory is level for seconds, so a full collection for each 64 MB of new objects finds it.
const traceFlags = TRACE_FLAGS.map((flag) => flag.replace(/(?<=semi-space-size=)\d+/, "64"));
const service = await (flags.memory
  ? startMeter("bench/memory/plain-worker.ts", traceFlags)
  : startService());
const { send } = service;

function inCopy(copy: number, ratings: readonly Rating[]): Rating[] {
  return ratings.map((rating) => ({ ...rating, item: `${copy}-${rating.item}` }));
}

/** As a file, which spares solving each of these users. */
async function importRatings(copy: number): Promise<void> {
  const rows = films.population.flatMap((ratings, user) =>
    inCopy(copy, ratings).map(({ item, value }) => `${copy}-${user},${item},${value}\n`),
  );
  const { scale } = films.population[0][0];
  await send("POST", `${MODEL}/answers?scale=${scale}`, `user,item,rating\n${rows.join("")}`);
}

async function judgeUser(user: string, copy: number, heldOut: readonly Rating[]): Promise<number> {
  const { items } = await send<{ items: { index: number; score: number }[] }>(
    "POST",
    `${MODEL}/users/${user}/rank`,
    { items: heldOut.map(({ item }) => `${copy}-${item}`) },
  );
  return judge(heldOut, new Map(items.map(({ index, score }) => [heldOut[index].item, score])));
}

async function fit(): Promise<string> {
  const run = () => send<{ count: number }>("POST", `${MODEL}/population`);
  if (flags.memory) {
    const { milliseconds, megabytes } = await (service as Meter).measure(run);
    return `takes ${Math.round(milliseconds)} ms less its collections, and peaks at ${Math.round(megabytes)} MB`;
  }
  const start = performance.now();
  const { count } = await run();
  return `takes ${Math.round(performance.now() - start)} ms, with a sample of ${count} users`;
}

try {
  // Or else each import would run a fit of its own.
  await send("PUT", MODEL, { attributes: films.attributes, autoRefit: false });
  for (let copy = 0; copy < copies; copy++) {
    const items = films.items.map((item) => ({ ...item, id: `${copy}-${item.id}` }));
    await send("POST", `${MODEL}/items`, items);
  }
  for (let copy = 0; copy < copies; copy++) await importRatings(copy);
  const counts = [films.population, films.items, films.population.flat()].map(
    ({ length }) => copies * length,
  );
  printMachine();
  console.log(
    `${counts[0]} users, ${counts[1]} films, ${counts[2]} ratings: the fit ${await fit()}.`,
  );
  const popularity = popularityOf(films.population);
  const shares: Record<string, number[]> = {
    "popularity list": [],
    "0 ratings": [],
    "10 ratings": [],
  };
  for (const [index, { given, heldOut }] of films.newcomers.entries()) {
    const [user, copy] = [`new${index}`, index % copies];
    shares["popularity list"].push(judge(heldOut, popularity));
    shares["0 ratings"].push(await judgeUser(user, copy, heldOut));
    await send("POST", `${MODEL}/users/${user}/answers?fields=version`, inCopy(copy, given));
    shares["10 ratings"].push(await judgeUser(user, copy, heldOut));
  }
  const listed = shares["popularity list"];
  printTable(
    `Held-out pairs of films in the right order, for ${listed.length} people`,
    ["Ranking", "Share", "Lead over the list"],
    Object.entries(shares).map(([name, each]) => [
      name,
      estimate(each),
      each === listed ? "-" : estimate(each.map((share, index) => share - listed[index])),
    ]),
  );
} finally {
  await service.stop();
}

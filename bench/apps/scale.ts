// `npm run bench:marketplace`: a made-up marketplace of 1,000 items against one of 100,000, through HTTP.
// Both have 2,000 districts and 500 tags to draw from. Their requests alternate, so that both meet the same load.
import { type Random, randomIndex, seededRandom } from "../../lib/math/random.ts";
import { printMachine, printTable, quantile } from "../report.ts";
import { startService } from "../service.ts";

const SIZES = [1000, 100_000];
const [DISTRICTS, TAGS, TAGS_EACH] = [2000, 500, 5];
const ITEMS_PER_REQUEST = 10_000;
/** Between them, they answer about every item of the larger catalog but the newest. */
const CROWD = { users: 100, sharePerUser: 0.01, fewestLikes: 50 };
const [USERS, ANSWERS_EACH] = [10, 15];
const MOST_RATIO = 3;

const attributes = [
  { name: "rent", type: "number", better: "lower" },
  { name: "area", type: "number", better: "higher" },
  { name: "bedrooms", type: "number" },
  { name: "pets", type: "boolean" },
  { name: "district", type: "category" },
  { name: "amenities", type: "tags" },
];
const where = { rent: { lte: 1500 }, pets: true, amenities: { has: ["tag0"] } };

const ASKING: [name: string, next?: object][] = [
  ["An answer, with its next question"],
  ["An answer, with a filtered question", { where }],
  ["A swipe, with the next card", { size: 1 }],
];

function drawFlat(index: number, random: Random) {
  const area = 20 + randomIndex(120, random);
  // Some tags are far more common than others.
  const tags = Array.from({ length: TAGS_EACH }, () => `tag${Math.floor(TAGS * random() ** 3)}`);
  const values = {
    rent: Math.round(300 + 12 * area * (0.5 + random())),
    area,
    bedrooms: 1 + randomIndex(1 + Math.floor(area / 30), random),
    pets: random() < 0.5,
    district: `district${randomIndex(DISTRICTS, random)}`,
    amenities: [...new Set(tags)],
  };
  return { id: `flat${index}`, values };
}

type Flat = ReturnType<typeof drawFlat>;

function worth({ values: { rent, area, amenities } }: Flat): number {
  return area / 40 - rent / 500 + Number(amenities.includes("tag1"));
}

const { send, stop } = await startService();
const rows: (string | number)[][] = [];
const listed = SIZES.map(() => 0);

async function stock(size: number): Promise<Flat[]> {
  const random = seededRandom("flats");
  const flats = Array.from({ length: size }, (_, index) => drawFlat(index, random));
  await send("PUT", `/v1/models/m${size}`, { attributes });
  for (let at = 0; at < size; at += ITEMS_PER_REQUEST)
    await send("POST", `/v1/models/m${size}/items`, flats.slice(at, at + ITEMS_PER_REQUEST));
  return flats;
}

async function gatherCrowd(flats: readonly Flat[]): Promise<void> {
  const [model, random] = [`/v1/models/m${flats.length}`, seededRandom("crowd")];
  for (let user = 0; user < CROWD.users; user++) {
    const likes = CROWD.sharePerUser * flats.length;
    const answers = Array.from({ length: Math.max(likes, CROWD.fewestLikes) }, (_, at) => {
      const flat = flats[(user * likes + at) % (flats.length - 1)];
      return { type: worth(flat) + random() > 0 ? "like" : "dislike", item: flat.id };
    });
    await send("POST", `${model}/users/crowd${user}/answers?fields=version`, answers);
  }
  const start = performance.now();
  await send("POST", `${model}/population`);
  const took = Math.round(performance.now() - start);
  const { appeal = {} } = await send<{ appeal?: object }>("GET", `${model}/users/nobody/weights`);
  console.log(
    `The crowd knows the appeal of ${Object.keys(appeal).length} of ${flats.length} items. Its fit took ${took} ms.`,
  );
}

async function measure(setting: string): Promise<void> {
  const random = seededRandom(setting);
  const times = new Map<string, number[][]>();
  for (let user = 0; user < USERS; user++) {
    const questions: Record<number, Flat[]> = {};
    for (let turn = 0; turn < ANSWERS_EACH; turn++) {
      for (const [column, size] of SIZES.entries()) {
        const model = `/v1/models/m${size}`;
        const timed = async <Body>(name: string, path: string, body: object): Promise<Body> => {
          const start = performance.now();
          const reply = await send<Body>(
            "POST",
            `${model}/users/u${rows.length}-${user}/${path}`,
            body,
          );
          if (!times.has(name)) times.set(name, [[], []]);
          // The first user warms the code up.
          if (user > 0) times.get(name)?.[column].push(performance.now() - start);
          return reply;
        };
        const options = questions[size] ?? [drawFlat(0, random)];
        const [name, next] = ASKING[user % ASKING.length];
        const answer =
          options.length > 1
            ? { type: "choice", options, chosen: Number(worth(options[1]) > worth(options[0])) }
            : { type: worth(options[0]) > 0 ? "like" : "dislike", item: options[0] };
        const { question } = await timed<{ question: { options: Flat[] } }>(name, "answers", {
          ...answer,
          next,
        });
        questions[size] = question.options;
        await timed("A filtered top ten", "rank", { where, limit: 10 });
        if (turn % 4 > 0) continue;
        // The newest item is sold, and another is listed.
        await send("PATCH", `${model}/items`, { delete: [`flat${size + listed[column] - 1}`] });
        await send("POST", `${model}/items`, [drawFlat(size + listed[column]++, random)]);
        await timed("The same, after items change", "rank", { where, limit: 10 });
      }
    }
  }
  for (const [name, each] of times) {
    // Waiting for a busy machine adds to both alike, and flatters the medians' ratio.
    const cells = [0.5, 0.1].flatMap((share) => {
      const [small, large] = each.map((all) => quantile(all, share));
      if (large > MOST_RATIO * small) process.exitCode = 1;
      return [small.toFixed(1), large.toFixed(1), (large / small).toFixed(2)];
    });
    rows.push([setting, name, ...cells]);
  }
}

try {
  const catalogs: Flat[][] = [];
  for (const size of SIZES) catalogs.push(await stock(size));
  await measure("No population");
  for (const flats of catalogs) await gatherCrowd(flats);
  await measure("With appeals");
} finally {
  await stop();
}
const columns = ["1,000 items", "100,000 items", "Ratio"];
printMachine();
printTable(
  "Milliseconds: the median, and then the tenth percentile",
  ["Model", "Request", ...columns, ...columns],
  rows,
);

// A tour of a marketplace's requests. The flats are made up, and every user is simulated.
// With `npm start` running, set RATHER_URL and RATHER_KEY (the EXAMPLE_KEY of .dev.vars), and run
// `node scripts/run.js node examples/flats-tour.ts`. It works in a model of its own, "flats-tour".
import { createClient, type Item } from "../lib/client/index.ts";
import { seededRandom, shuffle } from "../lib/math/random.ts";
import { flats } from "./flats.ts";

const { RATHER_URL: url, RATHER_KEY: key } = process.env;
if (!url || !key) throw new Error("Set RATHER_URL and RATHER_KEY, as the top of this file says.");
const rather = createClient({ url, key });
const path = { model: "flats-tour" };
const random = seededRandom("tour");

type Flat = Partial<Pick<Item, "id" | "values">>;

/** It has a view, which no attribute tells of. */
const CHARMING = "flat-7";

function worth({ id, values = {} }: Flat): number {
  const hasBalcony = (values.amenities as string[]).includes("balcony");
  const bedrooms = Math.abs(Number(values.bedrooms) - 2);
  return (
    1.5 + Number(hasBalcony) - bedrooms - Number(values.rent) / 1000 + (id === CHARMING ? 4 : 0)
  );
}

/** About 3 for a middling flat, give or take a star. */
const stars = (flat: Flat): number =>
  Math.max(1, Math.min(5, Math.round(2 + worth(flat) + 2 * random())));

await rather.call("PUT /v1/models/{model}", { path, body: { attributes: flats.model.attributes } });
await rather.call("POST /v1/models/{model}/items", { path, body: flats.items });

// Earlier users have rated flats. The population learns their tastes, and each flat's own appeal.
const early = flats.items.slice(0, 40);
for (let rater = 0; rater < 30; rater++) {
  const body = shuffle(early, random)
    .slice(0, 20)
    .map((flat) => ({ id: flat.id, type: "rating" as const, item: flat.id, value: stars(flat) }));
  await rather.call("POST /v1/models/{model}/users/{user}/answers", {
    path: { ...path, user: `rater-${rater}` },
    body,
  });
}
await rather.call("POST /v1/models/{model}/population", { path });

// A newcomer takes a quiz within a filter. The client keeps each next question within it.
const user = rather.user(path.model, "newcomer");
await user.erase();
const where = { rent: { lte: 1600 }, energy: { gte: "C" }, amenities: { has: ["lift"] } };
let { question } = await user.question({ where });
for (let asked = 0; question && asked < 6; asked++) {
  const { options } = question;
  const lead = worth(options[0]) - worth(options[1]);
  const strength = Math.abs(lead) > 1 ? "strong" : undefined;
  await user.answer({ type: "choice", options, chosen: lead > 0 ? 0 : 1, strength });
  question = await user.nextQuestion();
}

// Then they swipe through cards, and click a search result.
({ question } = await user.question({ where, size: 1 }));
for (let swipes = 0; question && swipes < 6; swipes++) {
  const [item] = question.options;
  await user.answer({ type: worth(item) > 0 ? "like" : "dislike", item });
  question = await user.nextQuestion();
}
const { items: found } = await user.rank({ where, limit: 10, values: true, diversity: 0.5 });
const worths = found.map(({ values }) => worth({ values }));
const options = found.map(({ id }) => id as string);
await user.answer({ type: "click", options, chosen: worths.indexOf(Math.max(...worths)) });

// The catalog lives: a rent falls, a flat is let, and one is listed in a new district.
const update = [{ id: "flat-1", values: { rent: 650 } }];
await rather.call("PATCH /v1/models/{model}/items", { path, body: { update, delete: ["flat-2"] } });
const values = { ...flats.items[2].values, district: "New Docks", energy: null };
await rather.call("POST /v1/models/{model}/items", { path, body: [{ id: "flat-new", values }] });

// Two pages of flats that they have not seen, each with what sets it off from the others on its page.
for (const offset of [0, 3]) {
  const request = { unseen: true, exclude: ["flat-3"], explain: true, diversity: 0.3 };
  const { items } = await user.rank({ ...request, limit: 3, offset });
  for (const { id, standsOut = [] } of items) console.log(`${id}: ${standsOut.join(", ")}`);
}
const { items: popular } = await user.rank({ personal: false, explain: true });
const [charming] = popular.toSorted(
  (left, right) => Number(right.explain?.appeal) - Number(left.explain?.appeal),
);
console.log(
  `The crowd likes ${popular[0].id} best. Beyond its attributes, it likes ${charming.id} most.`,
);

import { expect, it } from "vitest";
import { drawCrowd, placedRightly, survey } from "../../bench/evaluation/crowds.ts";
import { mean } from "../../bench/report.ts";
import { loadCatalog } from "../../bench/tastes/catalogs.ts";
import { estimate, intervalOf, shareIntervalOf } from "../../lib/evaluate/intervals.ts";
import { createPredictor } from "../../lib/evaluate/predict.ts";
import { createReplay } from "../../lib/evaluate/replay.ts";
import { trialsOf } from "../../lib/evaluate/trials.ts";
import { createModel } from "../../lib/index.ts";
import { fitUser } from "../../lib/learn/user.ts";
import { readContents } from "../../lib/local/contents.ts";
import { randomIndex, randomNormal, seededRandom, shuffle } from "../../lib/math/random.ts";
import { summarize } from "../../lib/stages/evaluation.ts";

const catalog = loadCatalog("cars");
const { attributes, items } = catalog;
const model = createModel({ attributes }, { items });
const ids = items.map(({ id }) => id);

function surveyed(shape, plan) {
  const random = seededRandom(shape);
  return survey(model, catalog, drawCrowd(shape, catalog, random), plan, random);
}

function logOf(answers, on = model) {
  const user = on.user("u");
  user.answer(answers);
  return user.log();
}

const historyOf = (answers) => logOf(answers).entries.map(({ answer }) => answer);

/** Answers that say nothing. The first four always have the winner in one place, as apps often do. */
const AT_RANDOM = {
  choice: ([a, b]) => ({ type: "choice", options: [a, b], chosen: 0 }),
  ranking: (options) => ({ type: "ranking", options: options.slice(0, 4) }),
  click: (options) => ({ type: "click", options: options.slice(0, 6), chosen: 0 }),
  critique: ([before, after]) => ({ type: "critique", before, after }),
  none: ([a, b], random) => ({
    type: "choice",
    options: [a, b],
    noneOffered: true,
    chosen: [0, 1, null][randomIndex(3, random)],
  }),
  like: ([item], random) => ({ type: random() < 0.5 ? "like" : "dislike", item }),
  rating: ([item], random) => ({ type: "rating", item, value: 1 + randomIndex(5, random) }),
};

it.each(Object.keys(AT_RANDOM))(
  "scores chance for users who answer at random: %s",
  async (kind) => {
    const random = seededRandom(kind);
    // So few items that they come up again, and an answer could give a later one away.
    const draw = () => AT_RANDOM[kind](shuffle(ids.slice(0, 12), random), random);
    const logs = Array.from({ length: 60 }, () => logOf(Array.from({ length: 12 }, draw)));
    const { hitRate, logLoss, answers } = await model.evaluate(logs);
    expect(answers).toBeGreaterThan(600);
    for (const by of ["population", "personal"]) {
      expect(Math.abs(hitRate[by] - hitRate.chance)).toBeLessThan(0.06);
      expect(logLoss[by]).toBeGreaterThan(logLoss.chance - 0.01);
    }
  },
);

it("predicts an answer the same, whatever comes after it", () => {
  const random = seededRandom("future");
  const kinds = Object.values(AT_RANDOM).slice(0, -1);
  const answers = Array.from({ length: 20 }, (_, at) =>
    kinds[at % 6](shuffle(ids, random), random),
  );
  const history = historyOf(
    [...answers, { type: "choice", options: ids.slice(0, 2), chosen: null }].map(
      ({ noneOffered, ...answer }) => answer,
    ),
  );
  const replay = createReplay(readContents({ attributes }, { items }).model);
  const { outcomes } = replay(0, "u", history);
  for (const end of [3, 9, 17])
    expect(replay(0, "u", history.slice(0, end)).outcomes).toEqual(
      outcomes.filter(({ answer }) => answer < end),
    );
});

it.each(["bayesian", "max-margin"])("predicts as a ranking by the %s learner does", (learner) => {
  const random = seededRandom("ranking");
  const user = createModel({ attributes, learner }, { items }).user("u");
  const contents = readContents({ attributes, learner }, { items });
  const { choose } = drawCrowd("alike", catalog, random)();
  for (const size of [2, 5, 3, 2, 8, 4, 2, 6]) {
    const shown = shuffle(items, random).slice(0, size);
    const [options, chosen] = [shown.map(({ id }) => id), choose(shown)];
    const ranked = user.rank({ items: options }).items;
    user.answer({ type: "choice", options, chosen });
    const history = user.log().entries.map(({ answer }) => answer);
    const predict = createPredictor(contents.model, fitUser(contents.model, history.slice(0, -1)));
    const { hit, chance } = predict(trialsOf(contents.model, history, history.length - 1)[0]);
    expect(hit).toBe(Number(ranked[0].index === chosen));
    expect(
      Math.abs(chance - ranked.find(({ index }) => index === chosen).probability),
    ).toBeLessThan(0.05);
  }
});

it("shows no lift for users who are alike, and one that grows for users who differ", async () => {
  const alike = await model.evaluate(surveyed("alike", { users: 120, unasked: 12 }).logs);
  expect(alike.hitRate.population).toBeGreaterThan(0.8);
  expect(alike.intervals.lift.hitRate[0]).toBeLessThanOrEqual(0);
  expect(alike.intervals.lift.logLoss[0]).toBeLessThanOrEqual(0);
  const { byAnswers, verdict, calibration } = await model.evaluate(
    surveyed("planted", { users: 120, unasked: 12 }).logs,
  );
  expect(verdict).toContain("clearly help");
  expect(byAnswers[0]).toMatchObject({
    earlier: 0,
    answers: 120,
    lift: { hitRate: 0, logLoss: 0 },
  });
  expect(byAnswers.at(-1).lift.logLoss).toBeGreaterThan(0);
  expect(Math.min(...calibration.map(({ users }) => users))).toBeGreaterThanOrEqual(10);
});

it("tells Rather's questions from other choices, where it knows the users' ids", async () => {
  const { logs } = surveyed("varied", { users: 60, asked: 6, unasked: 10 });
  const { asked, unasked } = await model.evaluate(logs);
  expect(Math.abs(asked.answers - 360)).toBeLessThan(75);
  expect(asked.answers + unasked.answers).toBe(960);
  expect(await model.evaluate(logs.values())).toMatchObject({ asked: null, unasked: null });
  const only = await model.evaluate(surveyed("varied", { users: 20, asked: 4 }).logs);
  expect(only).toMatchObject({ asked: { answers: 80 }, unasked: null });
});

it("keeps unasked choices that have a question's order by accident out of the asked ones' figures", () => {
  const random = seededRandom("origins");
  const outcomes = Array.from({ length: 20_000 }, (_, answer) => {
    const isAsked = answer % 4 === 0;
    const personal = {
      hit: Number(random() < (isAsked ? 0.5 : 0.9)),
      chance: 0.5,
      confidence: 0.5,
    };
    const order = { isServed: isAsked || random() < 0.5, accident: 0.5 };
    const common = { type: "choice", earlier: 0, weight: 1, options: 2, population: personal };
    return { ...common, user: Math.floor(answer / 20), answer, personal, order };
  });
  const { asked, unasked } = summarize(outcomes);
  expect(asked.hitRate.personal).toBeCloseTo(0.5, 1);
  expect(unasked.hitRate.personal).toBeCloseTo(0.9, 1);
});

it("has intervals that hold the truth 19 times in 20, though each user's answers go together", () => {
  const random = seededRandom("intervals");
  const held = Array.from({ length: 2000 }, () => {
    const rows = Array.from({ length: 15 }, (_, user) => {
      const level = randomNormal(random);
      const draw = () => ({ user, weight: 1, value: level + randomNormal(random) });
      return Array.from({ length: 1 + randomIndex(30, random) }, draw);
    }).flat();
    const [low, high] = intervalOf(estimate(rows, ({ value }) => value));
    const share = shareIntervalOf(estimate(rows, ({ value }) => Number(value > 0)));
    return [low < 0 && high > 0, share[0] < 0.5 && share[1] > 0.5].map(Number);
  });
  for (const at of [0, 1])
    expect(Math.abs(mean(held.map((each) => each[at])) - 0.95)).toBeLessThan(0.025);
});

it("finds three planted segments, and places nine users in ten", async () => {
  const { logs, kinds } = surveyed("planted", { users: 100, unasked: 20 });
  const { segments, placements } = await model.segments(logs);
  expect(segments).toHaveLength(3);
  expect(
    placedRightly(
      kinds,
      placements.map(({ segment }) => segment),
    ),
  ).toBeGreaterThan(0.9);
});

it.each(["random", "varied", "skewed"])(
  "finds one segment in a crowd that is %s",
  async (shape) => {
    const { segments } = await model.segments(surveyed(shape, { users: 80, unasked: 12 }).logs);
    expect(segments).toMatchObject([{ share: 1, users: 80, standsOut: [], distinctive: [] }]);
  },
);

it.each(["tags", "plain items"])(
  "finds segments that differ in %s, and names what each likes",
  async (form) => {
    const genres = ["crime", "poetry", "travel"];
    const books = genres.flatMap((genre) =>
      [1, 2].map((n) => ({ id: genre + n, values: { genre: [genre] } })),
    );
    const shop =
      form === "tags"
        ? createModel({ attributes: [{ name: "genre", type: "tags" }] }, { items: books })
        : createModel({ attributes: [] }, { items: books.map(({ id }) => ({ id })) });
    const random = seededRandom(form);
    const logs = Array.from({ length: 60 }, (_, user) => {
      const liked = genres[Number(user >= 30) + Number(user >= 48)];
      const draw = () => {
        const options = shuffle(books, random)
          .slice(0, 2)
          .map(({ id }) => id);
        return { type: "choice", options, chosen: Number(options[1].startsWith(liked)) };
      };
      return logOf(Array.from({ length: 16 }, draw), shop);
    });
    const { segments } = await shop.segments(logs);
    expect(segments.map(({ favourites }) => favourites[0].id.slice(0, -1))).toEqual(genres);
    expect(segments.map(({ standsOut }) => standsOut[0]?.value)).toEqual(
      genres.map((genre) => (form === "tags" ? genre : undefined)),
    );
  },
);

// Simulated users of the library, whose tastes are plain functions of an option's values.
import { randomIndex, randomNormal, seededRandom } from "../../lib/math/random.ts";

export const LEARNERS = ["bayesian", "max-margin"];

export function repeat(length, make) {
  return Array.from({ length }, (_, at) => make(at));
}

const random = seededRandom("items");

/** 200 items priced from 100 to 900, where quality costs money. No attribute has a range. */
export const SHOP = {
  attributes: [
    { name: "price", type: "number", better: "lower" },
    { name: "quality", type: "number", better: "higher" },
    { name: "rooms", type: "number" },
  ],
  items: repeat(200, (at) => {
    const grade = random();
    const price = Math.round(100 + 800 * (0.6 * grade + 0.4 * random()));
    const rooms = 1 + Math.floor(7 * random());
    return { id: `item-${at}`, values: { price, quality: Math.round(100 * grade) / 10, rooms } };
  }),
};

/** The choice of someone who wants the most of `taste`. */
export function choose(taste, options, context?) {
  const scores = options.map(({ values }) => taste(values, context));
  return { type: "choice", options, chosen: scores.indexOf(Math.max(...scores)), context };
}

/** Answers up to `count` questions. Gives each with the reply to its answer. */
export function interview(user, taste, count, request = {}) {
  const turns = [];
  let { question } = user.question(request);
  while (question && turns.length < count) {
    const reply = user.answer({
      ...choose(taste, question.options, question.context),
      next: request,
    });
    turns.push({ ...reply, question });
    question = reply.question;
  }
  return turns;
}

/** 0 for the best of the items, and 1 for an average one. */
export function regretOf(taste, items, pick) {
  const scores = items.map(({ values }) => taste(values));
  const best = Math.max(...scores);
  return (best - taste(pick)) / (best - scores.reduce((sum, each) => sum + each) / scores.length);
}

/**
 * A choice study of train routes, as CSV. Trips run from minutes to hours, but a task's two routes
 * are about as long, so that each of the four attributes sways a typical task about equally.
 */
export function drawRouteStudy(respondents, random) {
  const tasks = repeat(9 * respondents, () => {
    const length = Math.exp(0.7 * randomNormal(random));
    return repeat(2, () => ({
      values: {
        minutes: Math.round(40 * length + 30 * random()),
        cost: Math.round(15 * length ** 1.3 + 10 * random()),
        headway: [15, 30, 60][randomIndex(3, random)],
        changes: randomIndex(3, random),
      },
    }));
  });
  const taste = ({ minutes, cost, headway, changes }) =>
    -minutes / 12 - cost / 4.1 - headway / 26 - changes / 1.15 + 0.7 * randomNormal(random);
  const rows = tasks.flatMap((options, task) => {
    const { chosen } = choose(taste, options);
    return options.map(({ values }, at) =>
      [Math.floor(task / 9), task, at + 1, ...Object.values(values), Number(at === chosen)].join(),
    );
  });
  return ["respondent,task,option,minutes,cost,headway,changes,chosen", ...rows].join("\n");
}

import { describe, expect, it } from "vitest";
import { utility } from "../../bench/simulated/world.ts";
import { EXAMPLES } from "../../examples/index.ts";
import { choice, createShop, expectProblem, linear } from "./service.ts";

const { model, items } = EXAMPLES.notifications;
const LIKED = { "at-desk": "screen", "in-meeting": "email", driving: "call" };

describe.each(["max-margin", "bayesian"])("with the %s learner", (learner) => {
  it("the way to notify follows the chances of each activity", async () => {
    const { ok } = await createShop(linear({ ...model, learner }), items);
    let { question } = await ok("POST", "/users/u/question");
    for (let asked = 0; asked < 36; asked++) {
      const { options, context } = question;
      const worth = options.map(
        ({ values }) =>
          Number(values.channel === LIKED[context.activity]) - values.minutesLate / 100,
      );
      await ok("POST", "/users/u/answers", {
        type: "choice",
        options,
        context,
        chosen: worth.indexOf(Math.max(...worth)),
      });
      ({ question } = await ok("POST", "/users/u/question"));
    }
    const top = async (activity) =>
      (await ok("POST", "/users/u/rank", { context: { activity, urgency: "urgent" } })).items[0];
    for (const [activity, channel] of Object.entries(LIKED))
      expect((await top(activity)).id).toMatch(channel);

    const { weights } = await ok("GET", "/users/u/weights");
    const inActivity = (activity) => ({
      channel: weights.channel[activity],
      interrupts: weights.interrupts[activity],
      minutesLate: weights.minutesLate.urgent,
    });
    const { id, score } = await top({ driving: 0.9, "at-desk": 0.1 });
    const { values } = items.find((item) => item.id === id);
    expect(values.channel).toBe("call");
    expect(score).toBeCloseTo(
      0.9 * utility(inActivity("driving"), values) + 0.1 * utility(inActivity("at-desk"), values),
      10,
    );

    await ok("PUT", "", linear({ ...model, learner, prior: { weights } }));
    expect((await ok("GET", "/users/new/weights")).weights.channel.driving.call).toBeCloseTo(
      weights.channel.driving.call,
      10,
    );
  });

  it('"none of these" teaches a threshold', async () => {
    const attributes = [{ name: "price", type: "number", better: "lower", range: [0, 1000] }];
    const { ok } = await createShop(linear({ attributes, learner }), []);
    const at = (price) => ({ values: { price } });
    expect(
      (await ok("POST", "/users/u/answers", choice(at(100), at(900)))).threshold,
    ).toBeUndefined();
    const answers = [150, 200, 250, 450, 500, 600].map((price) => ({
      ...choice(at(price), at(800)),
      chosen: price < 350 ? 0 : null,
    }));
    const { weights, threshold } = await ok("POST", "/users/u/answers", answers);
    // Between the dearest that was taken and the cheapest that was not.
    expect(threshold / weights.price).toBeGreaterThan(250);
    expect(threshold / weights.price).toBeLessThan(450);
    const chanceOfNone = async (price) =>
      (await ok("POST", "/users/u/rank", { items: [at(price)], noneOffered: true })).none;
    expect(await chanceOfNone(100)).toBeLessThan(0.5);
    expect(await chanceOfNone(700)).toBeGreaterThan(0.5);
  });
});

it.each([
  [undefined, "context.activity"],
  [{ activity: "flying", urgency: "urgent" }, "context.activity"],
  [{ activity: { driving: 0.5 }, urgency: "urgent" }, "context.activity"],
  [{ activity: { driving: 2, "at-desk": -1 }, urgency: "urgent" }, "context.activity.driving"],
  [{ activity: "driving", urgency: "urgent", mood: "good" }, "context.mood"],
])("refuses the context %j", async (context, field) => {
  const { send } = await createShop(model, items);
  expectProblem(await send("POST", "/users/u/rank", { context }), 422, field);
  expectProblem(
    await send("POST", "/users/u/answers", { ...choice("call-now", "email-now"), context }),
    422,
    field,
  );
});

it("keeps the answers given before an attribute came to vary by a context", async () => {
  const plain = { attributes: model.attributes.map(({ by, ...attribute }) => attribute) };
  const { ok } = await createShop(plain, items);
  await ok("POST", "/users/u/answers", choice("call-now", "screen-now"));
  await ok("PUT", "", model);
  const { channel } = (await ok("GET", "/users/u/weights")).weights;
  for (const activity of Object.keys(LIKED))
    expect(channel[activity].call).toBeGreaterThan(channel[activity].screen);
});

it.each(Object.entries(EXAMPLES))("the %s example loads and asks", async (_, example) => {
  const { ok } = await createShop(example.model, example.items);
  for (const [id, layout] of Object.entries(example.layouts ?? {}))
    await ok("PUT", `/layouts/${id}`, layout);
  expect((await ok("POST", "/users/u/question")).question.options).toHaveLength(2);
});

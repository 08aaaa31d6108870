import { describe, expect, it } from "vitest";
import { createModel } from "../../lib/index.ts";
import { createShop, expectProblem } from "./service.ts";

const temp = { name: "temp", type: "number", range: [16, 26], step: 0.5 };
const fan = { name: "fan", type: "boolean" };
const humidity = { name: "humidity", type: "number", range: [30, 60] };

const createThermostat = () => createShop({ attributes: [temp, fan] }, []);

describe("a model of dials", () => {
  it.each([
    ["gains", [temp, fan, humidity]],
    ["loses", [temp]],
    ["swaps", [temp, humidity]],
  ])("takes back the settings that it served, after it %s one", async (_, attributes) => {
    const shop = await createThermostat();
    const { options } = (await shop.ok("POST", "/users/u/question")).question;
    await shop.ok("PUT", "", { attributes });
    await shop.ok("PUT", "", { attributes, doneAt: 0.9 });
    const answer = { type: "choice", options, chosen: 0 };
    expect(await shop.ok("POST", "/users/u/answers", answer)).toMatchObject({ answers: 1 });
  });

  it("refuses a setting with names that it never had", async () => {
    const shop = await createThermostat();
    await shop.ok("PUT", "", { attributes: [temp, fan, humidity] });
    const like = { type: "like", item: { values: { temp: 20, humidity: 40 } } };
    expectProblem(await shop.send("POST", "/users/u/answers", like), 422, "item.values.fan");
  });

  it("asks what the library asks", async () => {
    const shop = await createThermostat();
    const user = createModel({ attributes: [temp, fan] }).user("u");
    let { question } = user.question();
    for (let tap = 0; tap < 12; tap++) {
      const [first, second] = question.options.map(({ values }) => Math.abs(values.temp - 22.2));
      const answer = { type: "choice", options: question.options, chosen: Number(second < first) };
      const [served, local] = [
        await shop.ok("POST", "/users/u/answers", answer),
        user.answer(answer),
      ];
      expect(served.question).toEqual(local.question);
      expect(served.confidence).toBeCloseTo(local.confidence, 6);
      ({ question } = local);
    }
  });

  it("names the condition in `next` that leaves no setting", async () => {
    const shop = await createThermostat();
    const item = { values: { temp: 20, fan: true } };
    const answer = { type: "like", item, next: { where: { temp: { gt: 40 } } } };
    expectProblem(await shop.send("POST", "/users/u/answers", answer), 422, "next.where.temp");
  });
});

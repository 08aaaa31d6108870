// The benchmarks' figures mean what they say only if their simulated people and peers are right.
import { expect, test } from "vitest";
import { fitBradleyTerry } from "../../bench/peers/bradley-terry.ts";
import { mean } from "../../bench/report.ts";
import { agreement } from "../../bench/tastes/agreement.ts";
import { loadCatalog } from "../../bench/tastes/catalogs.ts";
import { createDials, drawListener, settingAt } from "../../bench/tastes/listeners.ts";
import { createPerson } from "../../bench/tastes/person.ts";
import { drawShopper, KINDS } from "../../bench/tastes/shoppers.ts";
import { seededRandom } from "../../lib/math/random.ts";

const repeat = (length, make) => Array.from({ length }, make);

test.each(KINDS)("%s shoppers respect `better`, and regret runs from 0 to a mean of 1", (kind) => {
  const cars = loadCatalog("cars");
  const random = seededRandom(kind);
  for (const { utility, regret } of repeat(5, () => drawShopper(kind, cars, random))) {
    const regrets = cars.items.map(({ values }) => regret(values));
    expect(Math.min(...regrets)).toBe(0);
    expect(mean(regrets)).toBeCloseTo(1);
    const gains = cars.items.flatMap(({ values }) => [
      utility({ ...values, mpg: values.mpg + 1 }) - utility(values),
      utility({ ...values, secondsTo60: values.secondsTo60 - 1 }) - utility(values),
    ]);
    expect(Math.min(...gains)).toBeGreaterThanOrEqual(0);
  }
});

test.each([1, 2])("with %i peaks, a random setting has a regret of 1, and the best 0", (peaks) => {
  const dials = createDials(2);
  const random = seededRandom("listeners");
  const grid = repeat(101 * 101, (_, at) =>
    settingAt(dials, [(at % 101) / 100, Math.floor(at / 101) / 100]),
  );
  for (const { regret } of repeat(5, () => drawListener(dials, peaks, random))) {
    const regrets = grid.map(regret);
    expect(Math.abs(mean(regrets) - 1)).toBeLessThan(0.1);
    expect(Math.min(...regrets)).toBeGreaterThanOrEqual(0);
    expect(Math.min(...regrets)).toBeLessThan(0.06);
  }
});

test("one clear answer in twenty is a slip", () => {
  const { choose } = createPerson(({ worth }) => worth, [0, 1], seededRandom("slips"));
  const options = [{ values: { worth: 1 } }, { values: { worth: 0 } }];
  expect(mean(repeat(10_000, () => choose(options)))).toBeCloseTo(0.05, 2);
});

test("Bradley-Terry gives two items the log of their odds", () => {
  const votes = repeat(4000, (_, index) => (index % 4 ? [0, 1] : [1, 0]));
  const [first, second] = fitBradleyTerry(2, votes);
  expect(first - second).toBeCloseTo(Math.log(3), 2);
});

test("agreement skips equal truths, and counts equal scores as half", () => {
  expect(agreement([3, 2, 2, 1], [9, 9, 0, 5])).toBe((0.5 + 1 + 1 + 1 + 0) / 5);
});

import { expect } from "vitest";
import {
  answersOf,
  button,
  clientOf,
  expectUsable,
  it,
  PHONE,
  region,
  texts,
  USER,
} from "./browser.ts";

const history = (page) => region(page, "History").getByRole("listitem");

async function expectAnswers(page, count) {
  await texts(history(page)).toHaveLength(count);
  await page.locator(".questions[aria-busy=false] .card").first().waitFor();
}

it("chooses, ties, skips and undoes from the keyboard, beside the service's ranking", async ({
  open,
}) => {
  const user = clientOf().user("phones", "keys");
  const { question } = await user.question();
  const page = await open({ model: "phones", user: "keys" });
  const names = question.options.map(({ meta }) => meta.name);
  await texts(page.locator(".card h3")).toEqual(names);
  const marked = await page.locator(".card:first-child .differs dt").allTextContents();
  expect(marked.map((name) => name.toLowerCase())).toEqual(question.differences);

  for (const [count, key] of ["2", "t", "s"].entries()) {
    await page.keyboard.press(key);
    await expectAnswers(page, count + 1);
  }
  expect(await answersOf("phones", "keys")).toMatchObject([
    { type: "choice", chosen: 1 },
    { type: "tie" },
    { type: "skip" },
  ]);
  await texts(history(page).last()).toEqual([`${names[1]} over ${names[0]}`]);
  const [{ items }, { confidence, importanceRange }] = [
    await user.rank({ limit: 5 }),
    await user.solve(),
  ];
  await texts(page.locator(".ranking b")).toEqual(items.map(({ meta }) => meta.name));
  expect(await page.locator(".reasons").first().textContent()).toMatch(/^Wins on \w/);
  const [low, high] = importanceRange.price.map((end) => Math.round(100 * end));
  await texts(page.locator(".importances li", { hasText: "Price" }).locator("small")).toEqual([
    `${low}–${high}%`,
  ]);
  expect(await page.getByRole("progressbar").getAttribute("aria-valuenow")).toBe(
    String(Math.floor(100 * confidence)),
  );
  await expectUsable(page);

  for (const count of [2, 1, 0]) {
    await page.keyboard.press("u");
    await expectAnswers(page, count);
  }
  await texts(page.locator(".card h3")).toEqual(names);
});

it("marks a contradicted answer, undoes it by touch, and starts over", async ({ open }) => {
  const pick = (chosen) => ({ type: "choice", options: ["acme-pebble", "zenith-pro"], chosen });
  const path = { model: "phones", user: "slips" };
  await clientOf().call(`POST ${USER}/answers`, { path, body: [1, 0, 1, 1].map(pick) });
  const page = await open(path, { ...PHONE, colorScheme: "dark" });
  const slip = history(page).filter({ hasText: "Contradicted" });
  await texts(slip).toEqual(["Acme Pebble over Zenith ProContradicted"]);
  await expectUsable(page);
  await slip.getByRole("button").tap();
  await expectAnswers(page, 3);
  await page.locator(".card").first().tap();
  await expectAnswers(page, 4);
  expect((await answersOf("phones", "slips")).map(({ chosen }) => chosen)).toEqual([1, 1, 1, 0]);

  await button(page, "Start over").tap();
  await button(page.getByRole("dialog"), "Start over").tap();
  await expectAnswers(page, 0);
  expect(await answersOf("phones", "slips")).toEqual([]);
});

it("asks in each context in turn, until one is picked", async ({ open }) => {
  const page = await open({ model: "notifications", user: "turns" });
  const shown = [];
  for (const count of [0, 1, 2, 3]) {
    await expectAnswers(page, count);
    if (count === 2) await page.getByLabel("Activity").selectOption("driving");
    await expectAnswers(page, count);
    shown.push(await page.getByLabel("Activity").inputValue());
    await button(page, /^Choose/)
      .first()
      .click();
  }
  await expectAnswers(page, 4);
  expect(shown[1]).not.toBe(shown[0]);
  expect(shown.slice(2)).toEqual(["driving", "driving"]);
  const logged = await answersOf("notifications", "turns");
  expect(logged.map(({ context }) => context.activity)).toEqual(shown);
});

it("says when the service cannot be reached, and carries on when it can", async ({ open }) => {
  const page = await open(
    { model: "phones", user: "offline" },
    { expected: /ERR_INTERNET_DISCONNECTED/ },
  );
  await expectAnswers(page, 0);
  await page.context().setOffline(true);
  await page.keyboard.press("1");
  await texts(page.getByRole("alert")).toEqual([expect.stringContaining("could not be reached")]);
  await page.context().setOffline(false);
  await page.keyboard.press("1");
  await expectAnswers(page, 1);
  await texts(page.getByRole("alert")).toEqual([]);
});

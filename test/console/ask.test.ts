import { expect } from "vitest";
import {
  answersOf,
  button,
  choose,
  clientOf,
  doubleClick,
  expectAnswers,
  expectUsable,
  history,
  it,
  PHONE,
  region,
  tab,
  texts,
  USER,
} from "./browser.ts";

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
    await expectAnswers(page, count + 1, "phones", "keys");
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
  await expect
    .poll(() => page.getByRole("progressbar").getAttribute("aria-valuenow"))
    .toBe(String(Math.floor(100 * confidence)));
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
  await expectAnswers(page, 4, "phones", "slips");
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
    await choose(page).click();
  }
  await expectAnswers(page, 4, "notifications", "turns");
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
  await expectAnswers(page, 1, "phones", "offline");
  await texts(page.getByRole("alert")).toEqual([]);
});

it("gives a tap to the user whose name was typed, with no Enter", async ({ open }) => {
  const page = await open({ model: "phones", user: "first" });
  await expectAnswers(page, 0);
  const [name] = await page.locator(".card h3").allTextContents();
  await page.getByLabel("User").fill("second");
  await choose(page).click({ delay: 100 });
  await expectAnswers(page, 1, "phones", "second");
  await texts(history(page).locator("b")).toEqual([name]);
  expect(await answersOf("phones", "first")).toEqual([]);
});

it("gives a tab to the user whose name was typed, with no Enter", async ({ open }) => {
  const page = await open({ model: "phones", user: "third" });
  await page.getByLabel("User").fill("fourth");
  await tab(page, "Compare").click();
  await page.getByRole("slider").first().press("End");
  await expect.poll(() => answersOf("phones", "fourth")).toHaveLength(1);
  expect(await answersOf("phones", "third")).toEqual([]);
});

it("takes a double click on a card as one answer", async ({ open }) => {
  const page = await open({ model: "phones", user: "twice" });
  await doubleClick(choose(page), () => expectAnswers(page, 1));
  await expectAnswers(page, 1);
  await page.keyboard.press("s");
  await expect
    .poll(() => answersOf("phones", "twice"))
    .toMatchObject([{ chosen: 0 }, { type: "skip" }]);
});

it("takes a double click on an undo as one undo, and keeps the focus in the history", async ({
  open,
}) => {
  const path = { model: "phones", user: "undoes" };
  const body = ["acme-lens", "acme-brick", "acme-slate"].map((id) => ({
    type: "choice",
    options: [id, "zenith-pro"],
    chosen: 0,
  }));
  await clientOf().call(`POST ${USER}/answers`, { path, body });
  const page = await open(path);
  await page.locator(".importances").waitFor();
  await doubleClick(history(page).first().getByRole("button"), () => expectAnswers(page, 2));
  await expectAnswers(page, 2);
  expect(
    await region(page, "History").evaluate((panel) => panel.contains(document.activeElement)),
  ).toBe(true);
  await page.keyboard.press("s");
  await expect.poll(() => answersOf("phones", "undoes")).toMatchObject([{}, {}, { type: "skip" }]);
});

it.for([
  ["the same", "1", 0],
  ["the other", "2", 1],
])(
  "keeps one answer when its replies are lost and %s card is chosen",
  async ([, key, chosen], { open }) => {
    const user = `lost-${key}`;
    const page = await open({ model: "phones", user }, { expected: /ERR_FAILED/, isRouted: true });
    await expectAnswers(page, 0);
    const names = await page.locator(".card h3").allTextContents();
    await page.route(/answers$/, (route) => route.fetch().then(() => route.abort()));
    await page.keyboard.press("1");
    await page.getByRole("alert").waitFor();
    await texts(page.locator(".card h3")).toEqual(names);
    await page.unrouteAll();
    await page.keyboard.press(key);
    await texts(page.locator(".card h3")).not.toEqual(names);
    await expectAnswers(page, 1);
    expect(await answersOf("phones", user)).toMatchObject([{ chosen }]);
    await texts(page.getByRole("alert")).toEqual([]);
  },
);

it("shows a picked context's own progress and importances, and takes digits in its picker", async ({
  open,
}) => {
  const user = clientOf().user("notifications", "driver");
  const context = { activity: "driving", urgency: "urgent" };
  for (const later of ["call-in-60", "chime-in-10", "screen-in-60"])
    await user.answer({ type: "choice", options: ["call-now", later], chosen: 0, context });
  const page = await open({ model: "notifications", user: "driver" });
  await expectAnswers(page, 3);
  await page.getByLabel("Activity").selectOption("driving");
  await page.getByLabel("Urgency").selectOption("urgent");
  const { confidence, importance } = await user.solve({ context });
  await expect
    .poll(() => page.getByRole("progressbar").getAttribute("aria-valuenow"))
    .toBe(String(Math.floor(100 * confidence)));
  await texts(page.locator(".importances li", { hasText: "Minutes late" }).locator("b")).toEqual([
    `${Math.round(100 * importance.minutesLate)}%`,
  ]);
  await page.getByLabel("Urgency").press("2");
  await expectAnswers(page, 4, "notifications", "driver");
});

it("shows percentages that fall down the ranking", async ({ open }) => {
  const page = await open({ model: "phones", user: "newcomer" });
  const figures = page.locator(".ranking li > :last-child");
  await texts(figures).toHaveLength(5);
  const shares = (await figures.allTextContents()).map((text) => Number.parseInt(text, 10));
  expect(shares).toEqual(shares.toSorted((left, right) => right - left));
  expect(shares[0]).toBe(100);
  expect(shares[4]).toBeLessThan(100);
});

it("says that skips ended the questions", async ({ open }) => {
  const path = { model: "phones", user: "skipper" };
  const body = Array.from({ length: 30 }, () => ({
    type: "skip",
    options: ["acme-lens", "zenith-pro"],
  }));
  await clientOf().call(`POST ${USER}/answers`, { path, body });
  const page = await open(path);
  await texts(page.locator(".questions .empty p")).toEqual([expect.stringContaining("30 skips")]);
});

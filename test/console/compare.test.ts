import { expect } from "vitest";
import {
  answersOf,
  button,
  clientOf,
  expectUsable,
  it,
  MODEL,
  newProject,
  PHONE,
  region,
  USER,
} from "./browser.ts";

const positions = (page) =>
  page.getByRole("slider").evaluateAll((sliders) => sliders.map(({ value }) => Number(value)));

/** From left to right, as they are seen. */
const columns = (page) =>
  page
    .locator(".compare thead b")
    .evaluateAll((names) =>
      names
        .toSorted((left, right) => left.getBoundingClientRect().x - right.getBoundingClientRect().x)
        .map(({ textContent }) => textContent),
    );

const entries = async (page, name) =>
  (await region(page, name).locator("tbody td").allTextContents()).map((text) =>
    Number(text.replace("−", "-")),
  );

it("couples and reorders on the device during a drag, and sends one move at its end", async ({
  open,
}) => {
  const page = await open({ view: "compare", model: "phones", user: "drags" });
  const { x, y, width, height } = await page.getByRole("slider", { name: "Price" }).boundingBox();
  const [before, order] = [await positions(page), await columns(page)];
  const sent = [];
  page.on("request", (request) => sent.push(request));
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 5 });
  const [during, reordered] = [await positions(page), await columns(page)];
  expect(sent).toEqual([]);
  expect(during.slice(1)).not.toEqual(before.slice(1));
  expect(reordered).not.toEqual(order);

  const replied = page.waitForResponse(/answers$/);
  await page.mouse.up();
  const reply = await (await replied).json();
  expect(during).toEqual(reply.positions.map(Math.round));
  expect(reordered).toEqual(reply.ranking.map(({ meta }) => meta.name));

  await page.getByRole("slider", { name: "Camera" }).press("End");
  await expect
    .poll(() => answersOf("phones", "drags"))
    .toMatchObject([
      { attribute: "price", to: 100 },
      { attribute: "camera", to: 100 },
    ]);
  const input = {
    path: { model: "phones", user: "drags" },
    body: { items: sent[0].postDataJSON().items },
  };
  const near = async (route) =>
    (await clientOf().call(route, input)).matrix.flat().map((entry) => expect.closeTo(entry, 1.9));
  await expect.poll(() => entries(page, "Matrix P")).toEqual(await near(`POST ${USER}/sliders`));
  expect(await entries(page, "Matrix R")).toEqual(await near(`POST ${MODEL}/tradeoffs`));
  expect(await entries(page, "Matrix P")).not.toEqual(await entries(page, "Matrix R"));
  await expectUsable(page);

  await button(page, "Undo").click();
  await expect.poll(() => positions(page)).toEqual(during);
  await button(page, "Reset sliders").click();
  await expect.poll(() => positions(page)).toEqual(before);
});

it("adds and removes items, in a model with contexts", async ({ open }) => {
  const page = await open({ view: "compare", model: "notifications", user: "adds" });
  await page.getByRole("slider").first().waitFor();
  const absent = await page.locator("datalist option").first().getAttribute("value");
  expect(await columns(page)).not.toContain(absent);
  await page.getByLabel("Item to add").fill(absent.toLowerCase());
  await page.keyboard.press("Enter");
  await expect.poll(() => columns(page)).toContain(absent);
  await button(page, "Remove Email now").click();
  await expect.poll(() => columns(page)).not.toContain("Email now");
  const table = await page.locator(".compare").elementHandle();
  await page.getByLabel("Urgency").selectOption("urgent");
  await table.waitForElementState("hidden");
  await page.getByRole("slider").first().press("Home");
  await expect
    .poll(() => answersOf("notifications", "adds"))
    .toMatchObject([{ type: "slider", context: { urgency: "urgent" } }]);
});

it("fits 40 attributes on a phone", async ({ open }) => {
  const { key, client } = await newProject();
  const names = Array.from({ length: 40 }, (_, index) => `measure ${index}`);
  const attributes = names.map((name) => ({ name, type: "number", better: "higher" }));
  const items = [1, 2, 3].map((item) => ({
    id: `item ${item}`,
    values: Object.fromEntries(names.map((name, index) => [name, (item * index) % 7])),
  }));
  await client.call(`PUT ${MODEL}`, { path: { model: "wide" }, body: { attributes } });
  await client.call(`POST ${MODEL}/items`, { path: { model: "wide" }, body: items });
  const page = await open({ view: "compare", key }, PHONE);
  await expect.poll(() => positions(page)).toHaveLength(40);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(
    PHONE.viewport.width,
  );
});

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
  tab,
  texts,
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

it("keeps its items, method and context through another view and a reload", async ({ open }) => {
  const page = await open({ view: "compare", model: "notifications", user: "adds" });
  await page.getByLabel("Urgency").selectOption("urgent");
  await page.getByLabel("Trade-offs by").selectOption("swap-distance");
  await page.locator(".panel:not([aria-busy=true]) .compare").waitFor();
  const absent = await page.locator("datalist option").first().getAttribute("value");
  const [first] = await columns(page);
  await page.getByLabel("Item to add").fill(absent.toLowerCase());
  await page.keyboard.press("Enter");
  await expect.poll(() => columns(page)).toContain(absent);
  await button(page, `Remove ${first}`).click();
  await expect.poll(() => columns(page)).not.toContain(first);
  const table = (await columns(page)).sort();
  await tab(page, "Project").click();
  await tab(page, "Compare").click();
  await expect.poll(async () => (await columns(page)).sort()).toEqual(table);
  await page.reload();
  await expect.poll(async () => (await columns(page)).sort()).toEqual(table);
  await page.getByRole("slider").first().press("Home");
  await expect
    .poll(() => answersOf("notifications", "adds"))
    .toMatchObject([{ type: "slider", context: { urgency: "urgent" } }]);
  expect(await page.getByLabel("Trade-offs by").inputValue()).toBe("swap-distance");
});

it("shows the best items of the context that is picked", async ({ open }) => {
  const user = clientOf().user("notifications", "moves");
  const context = { activity: "driving", urgency: "routine" };
  for (const other of ["screen-now", "email-now", "chime-in-10", "email-in-10"])
    await user.answer({ type: "choice", options: ["call-in-60", other], chosen: 0, context });
  const best = (await user.rank({ context, limit: 6 })).items.map(({ meta }) => meta.name).sort();
  const page = await open({ view: "compare", model: "notifications", user: "moves" });
  await page.getByRole("slider").first().waitFor();
  expect((await columns(page)).sort()).not.toEqual(best);
  await page.getByLabel("Activity").selectOption("driving");
  await expect.poll(async () => (await columns(page)).sort()).toEqual(best);
});

it("drops an error once the user moves on, and keeps the focus after adding", async ({ open }) => {
  const page = await open(
    { view: "compare", model: "phones", user: "errs" },
    { expected: /status of 404/ },
  );
  const field = page.getByLabel("Item to add");
  await field.fill("no-such-phone");
  await field.press("Enter");
  await page.getByRole("alert").waitFor();
  await field.fill(await page.locator("datalist option").first().getAttribute("value"));
  await texts(page.getByRole("alert")).toEqual([]);
  await field.press("Enter");
  await expect.poll(() => columns(page)).toHaveLength(7);
  expect(await field.evaluate((input) => input === document.activeElement)).toBe(true);
});

it("cuts nothing off unseen at 320 px", async ({ open }) => {
  const page = await open(
    { view: "compare", model: "phones", user: "narrow" },
    { viewport: { width: 320, height: 640 } },
  );
  const cells = region(page, "Matrix P").locator("tbody td");
  await cells.first().waitFor();
  expect(
    await cells.evaluateAll(
      (all) => all.filter((cell) => cell.scrollWidth > cell.clientWidth).length,
    ),
  ).toBe(0);
  await button(page, "More columns").first().click();
  expect(
    await region(page, "Items and sliders").evaluate(({ scrollLeft }) => scrollLeft),
  ).toBeGreaterThan(0);
  await tab(page, "Project").click();
  const { x, width } = await button(page, "Delete").first().boundingBox();
  const list = await region(page, "List of models").boundingBox();
  expect(x + width).toBeLessThanOrEqual(list.x + list.width);
});

it("fits 40 sliders on a phone, and promises none for tags", async ({ open }) => {
  const { key, client } = await newProject();
  const names = Array.from({ length: 40 }, (_, index) => `measure ${index}`);
  const attributes = names.map((name) => ({ name, type: "number", better: "higher" }));
  const tags = { name: "extras", type: "tags", default: [] };
  const items = [1, 2, 3].map((item) => ({
    id: `item ${item}`,
    values: Object.fromEntries(names.map((name, index) => [name, (item * index) % 7])),
  }));
  await client.call(`PUT ${MODEL}`, {
    path: { model: "wide" },
    body: { attributes: [...attributes, tags] },
  });
  await client.call(`POST ${MODEL}/items`, { path: { model: "wide" }, body: items });
  const page = await open({ view: "compare", key }, PHONE);
  await expect.poll(() => positions(page)).toHaveLength(40);
  await texts(page.locator(".slider small")).toEqual(["Counts, but has no slider"]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(
    PHONE.viewport.width,
  );
});

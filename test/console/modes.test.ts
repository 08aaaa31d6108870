import { expect } from "vitest";
import {
  answersOf,
  button,
  choose,
  clientOf,
  expectAnswers,
  expectUsable,
  history,
  it,
  MODEL,
  newProject,
  PHONE,
  PICTURE,
  PICTURES,
  region,
  texts,
} from "./browser.ts";

const names = (page) => page.locator(".card h3");

it("shows the next question while the answer is still on its way", async ({ open }) => {
  const { question } = await clientOf().user("phones", "quick").question();
  const page = await open({ model: "phones", user: "quick" }, { isRouted: true });
  await expectAnswers(page, 0);
  const held = Promise.withResolvers();
  await page.route(/answers$/, (route) => held.promise.then(() => route.continue()));
  await page.keyboard.press("2");
  await texts(names(page)).toEqual(question.ahead[1].options.map(({ meta }) => meta.name));
  await page.keyboard.press("1");
  expect(await answersOf("phones", "quick")).toEqual([]);
  held.resolve();
  await expectAnswers(page, 2, "phones", "quick");
  expect(await answersOf("phones", "quick")).toMatchObject([{ chosen: 1 }, { chosen: 0 }]);
});

it("swipes, rates and chooses among four, within a filter", async ({ open }) => {
  const page = await open({ model: "phones", user: "modes" }, { viewport: PHONE.viewport });
  await button(page, "Filter").click();
  await page.getByLabel("Attribute").selectOption("brand");
  await page.getByLabel("Value").selectOption("nimbus");
  await button(page, "Add filter").click();
  await button(page, "Swipe").click();
  await texts(names(page)).toEqual([expect.stringMatching(/^Nimbus/)]);
  await expectAnswers(page, 0);
  const { x, y } = await names(page).boundingBox();
  for (const distance of [20, 150]) {
    await page.mouse.move(x + 10, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + 10 + distance, y + 10, { steps: 3 });
    await page.mouse.up();
  }
  await expectAnswers(page, 1);
  await button(page, "Dislike").click();
  await expectAnswers(page, 2);
  await button(page, "Rate").click();
  await expectUsable(page);
  await button(page, "4 of 5 stars").click();
  await expectAnswers(page, 3);
  await button(page, "Pick").click();
  await button(page, "4").click();
  await page.reload();
  await texts(names(page)).toEqual(Array(4).fill(expect.stringMatching(/^Nimbus/)));
  await texts(page.locator(".ranking b")).toEqual(Array(5).fill(expect.stringMatching(/^Nimbus/)));
  await page.keyboard.press("4");
  await expectAnswers(page, 4, "phones", "modes");
  expect(await answersOf("phones", "modes")).toMatchObject([
    { type: "like" },
    { type: "dislike" },
    { type: "rating", value: 4, scale: [1, 5] },
    { type: "choice", chosen: 3 },
  ]);
  await texts(history(page).nth(1)).toEqual([expect.stringMatching(/^Nimbus .* rated 4 of 5/)]);
});

it("draws a curve's band and its sweet spot", async ({ open }) => {
  const user = clientOf().user("reader", "peaked");
  const at = (size) => ({ values: { size, spacing: 1.5, weight: 400, contrast: 10.5, warmth: 0 } });
  for (const other of [12, 14, 22, 24])
    await user.answer({ type: "choice", options: [at(18), at(other)], chosen: 0 });
  const page = await open({ model: "reader", user: "peaked" });
  const curve = region(page, "Learned curves").locator(".curve", { hasText: "Size" });
  const { ideal } = await user.weights();
  await texts(curve.locator(".tinted")).toEqual([`Sweet spot ${Math.round(ideal.size)} px`]);
  const [band, line] = [
    await curve.locator(".band").boundingBox(),
    await curve.locator(".line").boundingBox(),
  ];
  expect(band.height).toBeGreaterThan(line.height);
});

it("loads pictures over HTTPS alone, with no referrer and no key", async ({ open }) => {
  const { key, client } = await newProject();
  const path = { model: "prints" };
  await client.call(`PUT ${MODEL}`, { path, body: { attributes: [] } });
  const body = [
    { id: "secure", meta: { picture: `${PICTURES}/a.svg` } },
    { id: "plain", meta: { picture: "http://pictures.invalid/b.svg" } },
  ];
  await client.call(`POST ${MODEL}/items`, { path, body });
  const sent = [];
  async function onPicture(route) {
    sent.push(await route.request().allHeaders());
    await route.fulfill(PICTURE);
  }
  const page = await open({ key }, { onPicture });
  const widths = () =>
    page.locator(".card img").evaluateAll((all) => all.map((each) => each.naturalWidth));
  await expect.poll(widths).toEqual([40]);
  for (const headers of sent)
    expect([headers.referer || undefined, headers.authorization]).toEqual([undefined, undefined]);
  await choose(page).click();
  await expect.poll(() => answersOf("prints", "me", key)).toHaveLength(1);
});

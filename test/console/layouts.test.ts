import { expect } from "vitest";
import {
  answersOf,
  button,
  clientOf,
  expectUsable,
  it,
  PHONE,
  region,
  tab,
  texts,
} from "./browser.ts";

const node = (page, id) => page.locator(`.device [data-node="${id}"]`);
const optionOf = (page, id) => expect.poll(() => node(page, id).getAttribute("data-option"));

it("takes a right-click correction, follows up its cascade, and keeps the control's value", async ({
  open,
}) => {
  const page = await open({
    view: "layouts",
    model: "supple-pointer",
    layout: "classroom",
    user: "critic",
  });
  await optionOf(page, "left-level").toBe("spinner");
  await button(node(page, "left-level"), "Raise Level").click();
  await node(page, "left-level").click({ button: "right" });
  await button(page.getByRole("dialog"), "Slider").click();

  const followUp = page.getByRole("dialog", { name: "Would you rather" });
  await texts(followUp.locator(".card h3")).toEqual(["Spinner", "Slider"]);
  expect(await followUp.locator('.marked[data-node="lights"]').count()).toBe(2);
  await expectUsable(page);
  await button(followUp, "Choose Slider").click();
  await optionOf(page, "right-level").toBe("slider");
  expect(await node(page, "left-level").getByRole("slider").inputValue()).toBe("6");
  await expect
    .poll(() => answersOf("supple-pointer", "critic"))
    .toMatchObject([
      { type: "critique", node: "left-level", after: { id: "slider" } },
      { type: "choice", chosen: 1, options: [{ whole: true }, { whole: true }] },
    ]);

  await button(page, "Questions").click();
  await button(region(page, "Would you rather"), /^Choose/)
    .first()
    .click();
  await texts(region(page, "History").getByRole("listitem")).toHaveLength(3);
  await expectUsable(page);
  for (const count of [2, 1, 0]) {
    await button(page, /^Undo:/)
      .first()
      .click();
    await texts(region(page, "History").getByRole("listitem")).toHaveLength(count);
  }
  await optionOf(page, "left-level").toBe("spinner");
});

it("renders again as the frame is resized, and offers a size when nothing fits", async ({
  open,
}) => {
  const place = { view: "layouts", model: "supple-pointer", layout: "stereo", user: "sizes" };
  const page = await open(place, { expected: /status of 422/ });
  await node(page, "stereo").waitFor();
  await button(page, /^Resize/).hover();
  const { x, y } = await button(page, /^Resize/).boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + 120, y + 140, { steps: 4 });
  await page.mouse.up();
  const [width, height] = (await page.locator(".device > p").textContent())
    .split(" × ")
    .map(Number);
  expect(width).toBeGreaterThan(280);
  const { boxes } = await clientOf()
    .user("supple-pointer", "sizes")
    .render({ layout: "stereo", screen: { width, height } });
  await expect
    .poll(() => node(page, "stereo").evaluate((root) => [root.offsetWidth, root.offsetHeight]))
    .toEqual([boxes.stereo.width, boxes.stereo.height]);

  await page.getByLabel("Width").fill("20");
  await page.keyboard.press("Enter");
  await button(page, /^Grow to/).click();
  await page.getByText("Nothing fits").waitFor({ state: "detached" });
});

it("opens the widgets on a long press, and picks none when the finger lifts", async ({ open }) => {
  const page = await open({ view: "layouts", model: "supple-touch", user: "finger" }, PHONE);
  const caption = page.locator(".device .caption").first();
  await caption.scrollIntoViewIfNeeded();
  const { x, y } = await caption.boundingBox();
  const touch = await page.context().newCDPSession(page);
  await touch.send("Input.dispatchTouchEvent", {
    type: "touchStart",
    touchPoints: [{ x: x + 4, y: y + 4 }],
  });
  await page.getByRole("dialog").waitFor();
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expectUsable(page);
  expect(await page.getByRole("dialog", { name: /^Show/ }).count()).toBe(1);
  expect(await answersOf("supple-touch", "finger")).toEqual([]);
});

it("asks about controls, and has nothing to compare, in a model with only layouts", async ({
  open,
}) => {
  const page = await open({ model: "supple-touch", user: "asked" });
  await page.locator(".card .node").first().waitFor();
  await page.keyboard.press("1");
  await expect.poll(() => answersOf("supple-touch", "asked")).toMatchObject([{ chosen: 0 }]);
  await page.evaluate(() => location.assign("#view=compare&model=supple-touch"));
  await page.getByText("No items to compare").waitFor();
});

it("keeps the size and the mode through another view and a reload", async ({ open }) => {
  const page = await open({
    view: "layouts",
    model: "supple-pointer",
    layout: "classroom",
    user: "keeps",
  });
  await page.getByLabel("Width").fill("611");
  await page.keyboard.press("Enter");
  await button(page, "Questions").click();
  await tab(page, "Project").click();
  await tab(page, "Layouts").click();
  await page.reload();
  await texts(page.locator(".device > p")).toEqual([expect.stringMatching(/^611 ×/)]);
  expect(await button(page, "Questions").getAttribute("aria-pressed")).toBe("true");
});

// The main walk. It uses only what Firefox's driver can do too.
import { expect } from "vitest";
import {
  button,
  choose,
  clientOf,
  expectAnswers,
  expectUsable,
  history,
  it,
  region,
  tab,
  texts,
} from "./browser.ts";

it("walks through every view", async ({ open }) => {
  const page = await open({ model: "phones" });
  await page.getByLabel("User").fill("walker");
  await choose(page).click();
  await expectAnswers(page, 1, "phones", "walker");
  await page.keyboard.press("2");
  await expectAnswers(page, 2, "phones", "walker");
  await region(page, "Learned curves").locator(".band").first().waitFor();
  await button(page, "Swipe").click();
  await button(page, "Like").click();
  await expectAnswers(page, 3, "phones", "walker");

  await tab(page, "Compare").click();
  await page.getByRole("slider", { name: "Price" }).press("End");
  await expect.poll(() => button(page, "Undo").isEnabled()).toBe(true);

  await tab(page, "Tune").click();
  for (const count of [1, 2, 3]) {
    await expectAnswers(page, count - 1);
    const sizes = await page
      .locator(".card .sample")
      .evaluateAll((samples) =>
        samples.map((each) => Number.parseFloat(getComputedStyle(each).fontSize)),
      );
    await page.keyboard.press(sizes[0] > sizes[1] ? "1" : "2");
    await expectAnswers(page, count, "reader", "walker");
  }
  const { values } = await clientOf().user("reader", "walker").best();
  await texts(region(page, "Best so far").locator("li b").first()).toEqual([`${values.size} px`]);
  expect(
    await region(page, "Best so far")
      .locator(".sample")
      .evaluate(({ style }) => style.fontSize),
  ).toBe(`${values.size}px`);
  await expectUsable(page);

  await tab(page, "Layouts").click();
  await button(page, "Questions").click();
  await choose(page).click();
  await texts(history(page)).toHaveLength(1);

  await tab(page, "Insights").click();
  await page.getByText("Too few users so far").waitFor();
  await page.getByLabel("Model").and(page.locator("select")).selectOption("phones");
  await tab(page, "Model").click();
  await page.getByLabel("Search").fill("zenith mini");
  await texts(region(page, "List of items").locator("b")).toEqual([
    "Zenith Mini",
    "Zenith Mini Pro",
  ]);

  await tab(page, "Your data").click();
  await button(page, "Try a sample").click();
  await region(page, "Preview").waitFor();
  await page.reload();
  await button(page, "Import 12 items").waitFor();
  await tab(page, "Project").click();
  await page.getByText("In use here").waitFor();
});

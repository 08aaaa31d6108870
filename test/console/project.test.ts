import { expect } from "vitest";
import { button, clientOf, expectUsable, it, MODEL, newProject, region, texts } from "./browser.ts";

it("charts usage, refits the population, rotates a key and deletes a model", async ({ open }) => {
  const { key, client } = await newProject();
  const rows = Array.from({ length: 12 }, (_, user) => `r${user},1,1,1,3\nr${user},1,0,9,4\n`);
  const csv = `respondent,task,chosen,price,size\n${rows.join("")}`;
  await client.call(`POST ${MODEL}/answers`, {
    path: { model: "tea" },
    query: { createModel: true },
    csv,
  });
  const page = await open({ view: "project", key }, { colorScheme: "dark" });
  await texts(page.locator(".figures dd")).toEqual(["12", "$0.006", "None"]);
  expect(await page.getByRole("img", { name: /: 12 answers$/ }).count()).toBe(1);
  await button(page, "7 days").click();
  await expect.poll(() => region(page, "Usage").getByRole("img").count()).toBe(7);

  await button(page, "Refit now").click();
  await page.getByText("Fitted on 12 users").waitFor();
  const { importance } = await client.call(`GET ${MODEL}/population`, { path: { model: "tea" } });
  await texts(page.locator(".importances li", { hasText: "Price" })).toEqual([
    `Price${Math.round(100 * importance.price)}%`,
  ]);
  await expectUsable(page);

  await page.getByLabel("Name of the new key").fill("Staging");
  await page.keyboard.press("Enter");
  const staging = clientOf(await page.locator(".secret").textContent());
  expect((await staging.call("GET /v1/keys")).keys).toHaveLength(2);
  await page.keyboard.press("Escape");
  await button(page.getByRole("row", { name: "Staging" }), "Revoke").click();
  await button(page.getByRole("dialog"), "Revoke").click();
  await page.getByRole("row", { name: "Staging" }).waitFor({ state: "detached" });
  await expect(staging.call("GET /v1/keys")).rejects.toMatchObject({ status: 401 });

  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await page.getByText("No models yet").waitFor();
  expect((await client.call("GET /v1/models")).models).toEqual([]);
});

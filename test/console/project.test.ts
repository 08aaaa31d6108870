import { expect } from "vitest";
import {
  button,
  clientOf,
  doubleClick,
  expectUsable,
  it,
  MODEL,
  newProject,
  region,
  studyOf,
  tab,
  texts,
} from "./browser.ts";

it("charts usage, rotates a key and deletes a model", async ({ open }) => {
  const { key, client } = await newProject();
  await client.call(`POST ${MODEL}/answers`, {
    path: { model: "tea" },
    query: { createModel: true },
    csv: studyOf(12, 1),
  });
  const page = await open({ view: "project", key }, { colorScheme: "dark" });
  await texts(page.locator(".figures dd")).toEqual(["12", "$0.006", "None"]);
  expect(await page.getByRole("img", { name: /: 12 answers$/ }).count()).toBe(1);
  await button(page, "7 days").click();
  await expect.poll(() => region(page, "Usage").getByRole("img").count()).toBe(7);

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

it("keeps a new secret up after a double click", async ({ open }) => {
  const { key, client } = await newProject();
  const page = await open({ view: "project", key });
  await region(page, "List of keys").waitFor();
  await doubleClick(button(page, "Create key"), () => page.locator(".secret").waitFor());
  expect(await page.locator(".secret").count()).toBe(1);
  await page.keyboard.press("Escape");
  expect((await client.call("GET /v1/keys")).keys).toHaveLength(2);
});

it("tells unnamed keys apart, and marks the one in use", async ({ open }) => {
  const { client } = await newProject();
  const made = [
    await client.call("POST /v1/keys", { body: {} }),
    await client.call("POST /v1/keys", { body: {} }),
  ];
  const page = await open({ view: "project", key: made[1].key });
  await texts(region(page, "List of keys").locator("td:first-child")).toEqual([
    expect.not.stringContaining("In use"),
    `Key ${made[0].id}`,
    `Key In use here${made[1].id}`,
  ]);
});

it("shows a cost in a unit that is no currency", async ({ open }) => {
  const page = await open({ view: "data" }, { isRouted: true });
  await page.route(/usage/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, json: { ...(await response.json()), currency: "credits" } });
  });
  await tab(page, "Project").click();
  await texts(page.locator(".figures dd").nth(1)).toEqual([
    expect.stringMatching(/^[\d.]+ credits$/),
  ]);
});

import { expect } from "vitest";
import { button, expectUsable, it, MODEL, newProject, PHONE, region, texts } from "./browser.ts";

const path = { model: "wines" };

async function openWines(open, options) {
  const { key, client } = await newProject();
  const attributes = [
    { name: "price", type: "number" },
    { name: "year", type: "number" },
  ];
  const body = Array.from({ length: 1500 }, (_, at) => ({
    id: `w${String(at).padStart(4, "0")}`,
    values: { price: at % 40, year: 2024 - (at % 9) },
    meta: { name: at === 1400 ? "Rosé du Port" : `Wine ${at}` },
  }));
  await client.call(`PUT ${MODEL}`, { path, body: { attributes } });
  await client.call(`POST ${MODEL}/items`, { path, body });
  const stored = () => expect.poll(() => client.call(`GET ${MODEL}`, { path }));
  return { page: await open({ view: "model", key }, options), stored };
}

it("edits better ends, attributes and the learner, and shows a refusal in the form", async ({
  open,
}) => {
  const { page, stored } = await openWines(open, { expected: /status of 422/ });
  await page.getByLabel("Better end of price").selectOption("lower");
  await button(page, "Max-margin").click();
  await button(page.getByRole("row", { name: /^price/ }), "Edit").click();
  await page.getByLabel("Range from").fill("50");
  await page.getByLabel("Range to").fill("5");
  await button(page, "Save").click();
  await texts(page.getByRole("dialog").getByRole("alert")).toEqual([
    expect.stringContaining("range"),
  ]);
  await expectUsable(page);
  await page.getByLabel("Range from").fill("0.5");
  await button(page, "Save").click();
  await button(page, "Add attribute").click();
  await page.getByLabel("Name", { exact: true }).fill("organic");
  await page.getByLabel("Type").selectOption("boolean");
  await button(page, "Save").click();
  await button(page.getByRole("row", { name: /^year/ }), "Remove").click();
  await button(page.getByRole("dialog"), "Remove").click();
  await stored().toMatchObject({
    learner: "max-margin",
    attributes: [
      { name: "price", better: "lower", range: [0.5, 5] },
      { name: "organic", type: "boolean" },
    ],
  });
});

it("browses, searches and deletes items, on a phone", async ({ open }) => {
  const { page, stored } = await openWines(open, PHONE);
  const rows = region(page, "List of items").locator("tbody tr");
  await texts(rows.first().locator("td").last()).toEqual(["2024"]);
  await button(page, "Next").tap();
  await texts(rows.first().locator("b")).toEqual(["Wine 20"]);
  await page.getByLabel("Search").fill("port rose");
  await texts(rows.locator("b")).toEqual(["Rosé du Port"]);
  await page.getByLabel("Select Rosé du Port").check();
  await expectUsable(page);
  await button(page, "Delete").tap();
  await button(page.getByRole("dialog"), "Delete").tap();
  await page.getByText("No item matches.").waitFor();
  await stored().toMatchObject({ itemCount: 1499 });
});

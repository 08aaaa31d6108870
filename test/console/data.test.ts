import { expect } from "vitest";
import { EXAMPLES } from "../../examples/index.ts";
import {
  answersOf,
  button,
  choose,
  drop,
  expectUsable,
  it,
  MODEL,
  newProject,
  region,
  studyOf,
  tab,
  texts,
} from "./browser.ts";

const BIKES = "name,code,price,year\nCity,c1,120,2024\nRoad,r2,95,2019\nTrail,t3,70,2021";

async function openEmpty(open, options) {
  const project = await newProject();
  return { ...project, page: await open({ view: "data", key: project.key }, options) };
}

async function importStudy(page, name) {
  await drop(page, name, studyOf(12));
  await button(page, "Import 48 answers from 12 users").click();
  await page.getByRole("link", { name: "See the population" }).waitFor();
}

it("takes an empty project from a CSV with problems to its first answer", async ({ open }) => {
  const { key, client } = await newProject();
  const page = await open({ key }, { isRouted: true });
  await page.getByRole("link", { name: "Import a CSV" }).click();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(
      new File(["name;price;gears\nCity;1,200;3\nRoad;95;N/A\nTrail;70;12"], "Bikes.csv"),
    );
    return transfer;
  });
  await region(page, "Drop a file").dispatchEvent("drop", { dataTransfer });
  await texts(region(page, "Problems").locator(".badge")).toEqual(["Error", "Gap"]);
  expect(await button(page, /^Import/).isDisabled()).toBe(true);
  await expectUsable(page);
  await page.getByLabel("Decimal").selectOption("point");
  await texts(region(page, "Problems").locator(".badge")).toEqual(["Gap"]);
  await page.getByLabel("Better end of price").selectOption("lower");
  expect((await client.call("GET /v1/models")).models).toEqual([]);

  const held = Promise.withResolvers();
  await page.route(/items(?!.*dryRun)/, (route) => held.promise.then(() => route.continue()));
  await button(page, "Import 3 items").click();
  await page.getByRole("progressbar").waitFor();
  held.resolve();
  await page.getByRole("link", { name: "Start answering" }).click();
  await choose(page).click();
  await expect.poll(() => answersOf("bikes", "me", key)).toHaveLength(1);
  expect(await client.call(`GET ${MODEL}`, { path: { model: "bikes" } })).toMatchObject({
    itemCount: 3,
    attributes: [{ name: "price", better: "lower", range: [70, 1200] }, { name: "gears" }],
  });
});

it("tells a study from a catalog, and counts it once when it is dropped again", async ({
  open,
}) => {
  const { page, client } = await openEmpty(open);
  await importStudy(page, "choices.csv");
  await button(page, "Import another").click();
  await importStudy(page, "choices (1).csv");
  expect((await client.call("GET /v1/usage")).total.answers).toBe(48);
  await texts(page.locator(".empty h2")).toEqual(["Nothing new to import"]);
});

it("shows an imported study's importances, and still opens Layouts on a model with layouts", async ({
  open,
}) => {
  const { page, client } = await openEmpty(open);
  const { model, layouts } = EXAMPLES["supple-pointer"];
  const path = { model: "screens", layout: "classroom" };
  await client.call(`PUT ${MODEL}`, { path, body: model });
  await client.call(`PUT ${MODEL}/layouts/{layout}`, { path, body: layouts.classroom });
  await importStudy(page, "choices.csv");
  await page.getByRole("link", { name: "See the population" }).click();
  await page.getByText(/on 12 users/).waitFor();
  await tab(page, "Layouts").click();
  await page.locator(".device .node").first().waitFor();
});

it("has a control for the header row, the id and each column, and previews the cards", async ({
  open,
}) => {
  const { page, client } = await openEmpty(open, { expected: /status of 422/ });
  await drop(page, "bikes.csv", BIKES);
  await page.getByLabel("Use of code").selectOption("Id");
  await page.getByLabel("Use of price").selectOption("Leave out");
  await texts(region(page, "Preview").locator(".card").first()).toEqual(["CityYear2024"]);
  // Without its headers the file has no such columns, so the check fails and there is no table.
  await page.getByText("How to read the file").click();
  await page.getByLabel("Header row").fill("0");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").waitFor();
  await button(page, "Remove: Leave out: price").click();
  await page.getByLabel("Header row").fill("1");
  await page.keyboard.press("Enter");
  await texts(region(page, "Preview").locator(".card").first()).toEqual(["CityPrice120Year2024"]);
  await button(page, "Import 3 items").click();
  await page.getByText("Imported 3 items").waitFor();
  const { items } = await client.call(`GET ${MODEL}/items`, { path: { model: "bikes" } });
  expect(items.map(({ id }) => id)).toEqual(["c1", "r2", "t3"]);
});

it("leads from a new value of an ordered category to its editor, and back to the file", async ({
  open,
}) => {
  const { page, client } = await openEmpty(open);
  const attributes = [{ name: "size", type: "category", values: ["S", "L"], better: "higher" }];
  await client.call(`PUT ${MODEL}`, { path: { model: "shirts" }, body: { attributes } });
  await page.reload();
  await drop(page, "shirts.csv", "id,size\na,S\nb,M\nc,L");
  await page.getByLabel("Into model").fill("shirts");
  await page.keyboard.press("Enter");
  await texts(region(page, "Problems").locator(".badge")).toContain("Error");
  await page.getByRole("link", { name: "Edit attributes" }).click();
  await button(page, "Edit").click();
  await page.getByLabel(/^Values/).fill("S\nM\nL");
  await button(page, "Save").click();
  await page.getByText("S, M, L").waitFor();
  await tab(page, "Your data").click();
  await button(page, "Import 3 items").click();
  await page.getByText("Imported 3 items").waitFor();
});

it("keeps a file under review through another view and a reload", async ({ open }) => {
  const { page } = await openEmpty(open);
  await drop(page, "bikes.csv", BIKES);
  await page.getByLabel("Better end of price").selectOption("lower");
  await tab(page, "Project").click();
  await tab(page, "Your data").click();
  await button(page, "Import 3 items").waitFor();
  await page.reload();
  expect(await page.getByLabel("Better end of price").inputValue()).toBe("lower");
});

it("gives the model as shown when an import's reply is lost and it is tried again", async ({
  open,
}) => {
  const { page, client } = await openEmpty(open, { expected: /ERR_FAILED/, isRouted: true });
  await drop(page, "bikes.csv", BIKES);
  await page.getByLabel("Better end of price").selectOption("lower");
  const csv = { path: { model: "bikes" }, query: { createModel: true }, csv: BIKES };
  await page.route(/items(?!.*dryRun)/, (route) =>
    client.call(`POST ${MODEL}/items`, csv).then(() => route.abort()),
  );
  await button(page, "Import 3 items").click();
  await page.getByRole("alert").waitFor();
  await page.unrouteAll();
  await page.getByLabel("Better end of year").selectOption("higher");
  await button(page, "Import 3 items").click();
  await page.getByText("Imported 3 items").waitFor();
  expect((await client.call(`GET ${MODEL}`, { path: csv.path })).attributes).toMatchObject([
    { name: "price", better: "lower" },
    { name: "year", better: "higher" },
  ]);
});

import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import {
  answersOf,
  button,
  expectUsable,
  it,
  MODEL,
  newProject,
  region,
  texts,
} from "./browser.ts";

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await region(page, "Drop a file").dispatchEvent("drop", { dataTransfer });
}

it("takes an empty project from a CSV with problems to its first answer", async ({ open }) => {
  const { key, client } = await newProject();
  const page = await open({ key });
  await page.getByRole("link", { name: "Import a CSV" }).click();
  await drop(page, "Bikes.csv", "name;price;gears\nCity;1,200;3\nRoad;95;N/A\nTrail;70;12\n");
  await texts(region(page, "Problems").locator(".badge")).toEqual(["Error", "Gap"]);
  expect(await button(page, /^Import/).isDisabled()).toBe(true);
  await expectUsable(page);
  await page.getByLabel("Decimal").selectOption("point");
  await texts(region(page, "Problems").locator(".badge")).toEqual(["Gap"]);
  await page.getByLabel("Better end of price").selectOption("lower");
  expect((await client.call("GET /v1/models")).models).toEqual([]);

  const held = Promise.withResolvers();
  await page.route(/createModel/, (route) => held.promise.then(() => route.continue()));
  await button(page, "Import 3 items").click();
  await page.getByRole("progressbar").waitFor();
  held.resolve();
  await page.getByRole("link", { name: "Start answering" }).click();
  await button(page, /^Choose/)
    .first()
    .click();
  await expect.poll(() => answersOf("bikes", "me", key)).toHaveLength(1);
  expect(await client.call(`GET ${MODEL}`, { path: { model: "bikes" } })).toMatchObject({
    itemCount: 3,
    attributes: [{ name: "price", better: "lower", range: [70, 1200] }, { name: "gears" }],
  });
});

it("imports a choice study", async ({ open }) => {
  const { key } = await newProject();
  const page = await open({ view: "data", key });
  const buffer = Buffer.from(
    "respondent,task,chosen,price\nr1,1,1,5\nr1,1,0,7\nr2,1,0,4\nr2,1,1,9\n",
  );
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "study.csv", mimeType: "text/csv", buffer });
  await button(page, "Choice study").click();
  await button(page, "Import 2 answers from 2 users").click();
  await page.getByRole("link", { name: "See the population" }).waitFor();
  expect(await answersOf("study", "r2", key)).toMatchObject([{ chosen: 1 }]);
});

it("keeps markup as text, in the page and in code that runs as it is copied", async ({ open }) => {
  const [markup, attribute] = ["<img src=x onerror=alert(1)>", "<u>it's `touch a`</u>"];
  const name = "it's $(touch b).csv";
  const csv = `name,${attribute},picture\n${markup},1,https://example.invalid/a.png\n'; touch c; ',2,https://example.invalid/b.png\n`;
  const { key } = await newProject();
  const page = await open(
    { view: "data", key },
    { permissions: ["clipboard-read", "clipboard-write"] },
  );
  const expectText = async (...wanted) => {
    for (const text of wanted)
      await expect.poll(() => page.locator("main").textContent()).toContain(text);
    expect(await page.locator("main img, main u").count()).toBe(0);
  };
  await drop(page, name, csv);
  await expectText(attribute);
  await button(page, "Import 2 items").click();
  await page.getByRole("link", { name: "Start answering" }).click();
  await button(page, `Choose ${markup}`).click();
  await expectText(`${markup} over`, attribute);
  await page.getByRole("link", { name: "Compare" }).click();
  await expectText("How much it matters", markup, attribute);

  const cwd = mkdtempSync(join(tmpdir(), "rather-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, name), csv);
  symlinkSync(resolve("lib/client"), join(cwd, "client"));
  const RUNNERS = {
    curl: (code) => ["sh", ["-c", code]],
    TypeScript: (code) => [
      process.execPath,
      ["--input-type=module", "-e", code.replace("rather/client", "./client/index.ts")],
    ],
  };
  await button(page, "Code").click();
  for (const [language, toCommand] of Object.entries(RUNNERS)) {
    const other = await newProject();
    await button(page, language).first().click();
    for (const snippet of (await page.locator(".snippet").all()).toReversed()) {
      await button(snippet, /^Cop/).click();
      const code = await page.evaluate(() => navigator.clipboard.readText());
      expect(code).not.toContain(key);
      await promisify(execFile)(...toCommand(code), {
        cwd,
        env: { ...process.env, RATHER_KEY: other.key },
      });
    }
    const [{ options, chosen }] = await answersOf("it-s-touch-b", "me", other.key);
    expect(options[chosen]).toEqual({ id: markup, values: { [attribute]: 1 } });
  }
  expect(readdirSync(cwd).sort()).toEqual(["client", name]);
});

import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import {
  answersOf,
  button,
  drop,
  expectAnswers,
  it,
  newProject,
  PICTURE,
  PICTURES,
  tab,
} from "./browser.ts";

it("keeps markup as text, in the page and in code that replays an answer and its undo", async ({
  open,
}) => {
  const [markup, attribute] = ["<img src=x onerror=alert(1)>", "<u>it's `touch a`</u>"];
  const name = "it's $(touch b).csv";
  const csv = `name,${attribute},picture\n${markup},1,${PICTURES}/a.png\n'; touch c; ',2,${PICTURES}/b.png\n`;
  const { key } = await newProject();
  const page = await open(
    { view: "data", key },
    {
      onPicture: (route) => route.fulfill(PICTURE),
      permissions: ["clipboard-read", "clipboard-write"],
    },
  );
  const expectText = async (...wanted) => {
    for (const text of wanted)
      await expect.poll(() => page.locator("main").textContent()).toContain(text);
    expect(await page.locator("main :not(.photo) > img, main u").count()).toBe(0);
  };
  await drop(page, name, csv);
  await expectText(attribute);
  await button(page, "Import 2 items").click();
  await page.getByRole("link", { name: "Start answering" }).click();
  await button(page, `Choose ${markup}`).click();
  await expectText(`${markup} over`, attribute);
  await page.keyboard.press("u");
  await expectAnswers(page, 0);
  await button(page, `Choose ${markup}`).click();
  await expectText(`${markup} over`);
  await tab(page, "Model").click();
  await expectText("Showing 1 to 2", markup, attribute);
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
      const { stdout } = await promisify(execFile)(...toCommand(code), {
        cwd,
        env: { ...process.env, RATHER_KEY: other.key },
      });
      // Each prints the service's reply, and none of them is a refusal.
      expect(stdout).toMatch(/attributes|weights/);
      expect(code.includes("npm install")).toBe(language === "TypeScript");
    }
    const [{ options, chosen }, ...others] = await answersOf("it-s-touch-b", "me", other.key);
    expect(others).toEqual([]);
    expect(options[chosen]).toEqual({ id: markup, values: { [attribute]: 1 } });
  }
  expect(readdirSync(cwd).sort()).toEqual(["client", name]);
});

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { button, expectUsable, it, MODEL, newProject, server, texts } from "./browser.ts";

it("opens signed in from the link that npm start prints, in under 100 KB", async ({ open }) => {
  const page = await open(server.link);
  await texts(page.locator(".card h3")).toHaveLength(2);
  expect(page.url()).toBe(`${server.origin}/#model=phones`);
  const kept = await page.evaluate(() => [JSON.stringify(localStorage), document.cookie].join());
  expect(kept).not.toContain(server.EXAMPLE_KEY);

  const loaded = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  const files = new Set([server.origin, ...loaded.filter((url) => !url.includes("/v1/"))]);
  expect(files).toContain(`${server.origin}/console.js`);
  let bytes = 0;
  for (const url of files) bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  expect(bytes).toBeLessThan(100_000);

  await page.reload();
  await texts(page.locator(".card h3")).toHaveLength(2);
  await expect.poll(() => readFileSync(server.log, "utf8")).toContain("/question");
  expect(readFileSync(server.log, "utf8")).not.toContain(server.EXAMPLE_KEY);
});

it("asks for a key, says when it is wrong, and forgets it on signing out", async ({ open }) => {
  const page = await open("/", { expected: /status of 401/ });
  const signIn = async (key) => {
    await page.getByLabel("Project key").fill(key);
    await page.keyboard.press("Enter");
  };
  await signIn("not-a-key");
  await texts(page.getByRole("alert")).toEqual([expect.stringContaining("refused")]);
  await expectUsable(page);
  await signIn(` ${server.EXAMPLE_KEY} `);
  await button(page, "Switch theme").click();
  await button(page, "Sign out").click();
  await page.reload();
  await page.getByLabel("Project key").waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.body).colorScheme)).toBe("dark");
});

it("serves its pages under a strict policy, and leaves the API's paths to the Worker", async () => {
  for (const path of ["/", "/docs/"]) {
    const policy = (await fetch(server.origin + path)).headers.get("Content-Security-Policy");
    expect(policy).toContain("default-src 'none'");
    const sources = policy.split("; ").flatMap((rule) => rule.split(" ").slice(1));
    expect(new Set(sources)).toEqual(new Set(["'none'", "'self'", "data:", "https:"]));
    expect(policy.match(/[^;]*https:/g)).toEqual([" img-src 'self' data: https:"]);
  }
  for (const path of ["/health", "/openapi.json", "/v1/models", "/nowhere"])
    expect((await fetch(server.origin + path)).headers.get("Content-Type")).toContain("json");
});

it("lists every operation in the reference, and gives a question for its first call", async ({
  open,
}) => {
  const { paths } = await (await fetch(`${server.origin}/openapi.json`)).json();
  const page = await open("/docs/");
  const operations = Object.values(paths).flatMap(Object.keys);
  await expect.poll(() => page.locator(".opblock").count()).toBe(operations.length);
  await page.locator(".auth-wrapper button").click();
  const scheme = page.locator(".auth-container", { hasText: "projectKey" });
  await scheme.locator("input").fill(server.EXAMPLE_KEY);
  await scheme.locator("[type=submit]").click();
  await page.locator(".close-modal").click();
  await page.locator(".opblock-summary-control").first().click();
  await button(page, "Try it out").click();
  await button(page, "Execute").click();
  await texts(page.locator(".live-responses-table tbody .response-col_status")).toEqual(["200"]);
  expect(await page.locator(".live-responses-table").textContent()).toContain('"differences"');
});

it("opens the reference dark, with the console's key and one of its models", async ({ open }) => {
  const { key, client } = await newProject();
  const input = {
    path: { model: "teas" },
    query: { createModel: true },
    csv: "name,price\nA,1\nB,2",
  };
  await client.call(`POST ${MODEL}/items`, input);
  const page = await open({ key }, { colorScheme: "dark" });
  await page.getByRole("link", { name: "API reference" }).click();
  await page.locator(".opblock-summary-control").first().click();
  const background = await page.evaluate(
    () => getComputedStyle(document.documentElement).backgroundColor,
  );
  expect(background).toMatch(/^rgb\(\d\d?, \d\d?, \d\d?\)$/);
  await button(page, "Try it out").click();
  const replied = page.waitForResponse(/teas.*question$/);
  await button(page, "Execute").click();
  expect((await replied).status()).toBe(200);
});

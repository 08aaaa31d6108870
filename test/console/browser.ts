// Every test here also fails on an error in the browser's console, a request to another origin, or
// a key in a URL.
import AxeBuilder from "@axe-core/playwright";
import { chromium } from "playwright-core";
import { expect, inject, test } from "vitest";
import { createClient } from "../../lib/client/index.ts";

export const server = inject("server");
export const MODEL = "/v1/models/{model}";
export const USER = `${MODEL}/users/{user}`;
export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

export const clientOf = (key = server.EXAMPLE_KEY) => createClient({ url: server.origin, key });

export async function newProject() {
  const body = { name: "Tests" };
  const { key } = await clientOf(server.ADMIN_KEY).call("POST /v1/projects", { body });
  return { key, client: clientOf(key) };
}

export async function answersOf(model, user, key) {
  return (await clientOf(key).call(`GET ${USER}/answers`, { path: { model, user } })).answers;
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const texts = (locator) => expect.poll(() => locator.allTextContents());

/** No serious or critical finding by axe, and nothing wider than the window. */
export async function expectUsable(page) {
  await page.waitForFunction(() => !document.querySelector(".skeleton, [aria-busy=true]"));
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const grave = (await axe.analyze()).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect(grave).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    page.viewportSize().width,
  );
}

const withBrowser = test.extend({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const args = ["--disable-gpu", "--disable-quic"];
      const browser = await chromium.launch({ executablePath: server.executablePath, args });
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],

  /** Takes an address, or the fields of its fragment. `expected` matches errors that a test causes. */
  async open({ browser }, use) {
    const faults = [];
    await use(async (place, { expected, ...device } = {}) => {
      const context = await browser.newContext({ reducedMotion: "reduce", ...device });
      const page = await context.newPage();
      page.setDefaultTimeout(20_000);
      const fields = { key: server.EXAMPLE_KEY, ...(typeof place === "object" && place) };
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("console", (message) => {
        if (message.type() === "error" && !expected?.test(message.text()))
          faults.push(message.text());
      });
      page.on("request", (request) => {
        const { origin, pathname, search } = new URL(request.url());
        if (origin !== server.origin || (pathname + search).includes(fields.key))
          faults.push(request.url());
      });
      await page.goto(
        new URL(
          typeof place === "string" ? place : `#${new URLSearchParams(fields)}`,
          server.origin,
        ).href,
      );
      return page;
    });
    for (const context of browser.contexts()) await context.close();
    expect(faults).toEqual([]);
  },
});

export const it = server ? withBrowser : withBrowser.skip;

// Every test here also fails on an error in the browser's console, a request to another origin, or
// a key in a URL.
import AxeBuilder from "@axe-core/playwright";
import { chromium, firefox } from "playwright-core";
import { expect, inject, test } from "vitest";
import { createClient } from "../../lib/client/index.ts";

export const server = inject("server");
export const MODEL = "/v1/models/{model}";
export const USER = `${MODEL}/users/{user}`;
export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

export const PICTURES = "https://pictures.invalid";
export const PICTURE = {
  contentType: "image/svg+xml",
  body: '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>',
};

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
export const tab = (page, name) => page.getByRole("navigation").getByRole("link", { name });
export const history = (page) => region(page, "History").getByRole("listitem");
export const choose = (page) => button(page, /^Choose/).first();

/** Until the history has this many, the next question is up, and the service has them all. */
export async function expectAnswers(page, count, model, user, key) {
  await texts(history(page)).toHaveLength(count);
  await page.locator(".questions[aria-busy=false] .card").first().waitFor();
  if (model) await expect.poll(() => answersOf(model, user, key)).toHaveLength(count);
}

/** The second press comes once the first has had its effect, and where the first one was. */
export async function doubleClick(locator, between) {
  await locator.hover();
  const { mouse } = locator.page();
  for (const clickCount of [1, 2]) {
    await mouse.down({ clickCount });
    await mouse.up({ clickCount });
    if (clickCount === 1) await between();
  }
}

export async function drop(page, name, text) {
  await page
    .locator("[type=file]")
    .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
}

/** Simulated respondents, who each go by price or by size alone. */
export function studyOf(users, tasks = 4) {
  const rows = ["respondent,task,chosen,price,size"];
  for (let user = 0; user < users; user++)
    for (let task = 0; task < tasks; task++) {
      const seed = user * tasks + task;
      const cheap = [1 + (seed % 4), 1 + ((seed * 7) % 5)];
      const dear = [5 + ((seed * 3) % 5), 6 + ((seed * 5) % 4)];
      const saves = Number(user % 3 > 0);
      rows.push(`r${user},${task},${saves},${cheap}`, `r${user},${task},${1 - saves},${dear}`);
    }
  return rows.join("\n");
}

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

/** Neither browser can look up a name, so nothing leaves the machine. */
function launch() {
  const { executablePath, isFirefox } = server;
  if (isFirefox) {
    const firefoxUserPrefs = { "network.dns.disabled": true };
    // This channel drives a stock Firefox, through WebDriver BiDi.
    return firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs });
  }
  const resolver = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", resolver] });
}

const withBrowser = test.extend({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const browser = await launch();
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],

  /**
   * Takes an address, or the fields of its fragment. `expected` matches errors that a test causes, and
   * `onPicture` answers the requests to PICTURES. A test that calls `page.route` sets `isRouted`.
   */
  async open({ browser }, use) {
    const faults = [];
    await use(async (place, { expected, onPicture, isRouted, ...device } = {}) => {
      const context = await browser.newContext({ reducedMotion: "reduce", ...device });
      const page = await context.newPage();
      page.setDefaultTimeout(20_000);
      const fields = { key: server.EXAMPLE_KEY, ...(typeof place === "object" && place) };
      if (onPicture) await page.route(`${PICTURES}/*`, onPicture);
      // A page's first route takes hold a moment late, and a request could slip past it.
      if (isRouted) await page.route(/^$/, () => {});
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("console", (message) => {
        if (message.type() === "error" && !expected?.test(message.text()))
          faults.push(message.text());
      });
      page.on("request", (request) => {
        const { origin, pathname, search } = new URL(request.url());
        if (onPicture && origin === PICTURES) return;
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

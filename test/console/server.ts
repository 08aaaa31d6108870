// The one server that all the browser tests share.
import { appendFileSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { freshCopy } from "../fresh-copy.ts";

const isFirefox = process.env.CONSOLE_BROWSER === "firefox";
const BROWSERS = isFirefox
  ? ["firefox", "firefox-esr"]
  : ["chromium", "chromium-browser", "google-chrome"];

function findBrowser() {
  const folders = process.env.PATH.split(delimiter);
  return BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export default async function setUp({ provide }) {
  const executablePath = findBrowser();
  if (!executablePath) {
    const absence = `none of ${BROWSERS.join(", ")} is on PATH`;
    if (process.env.REQUIRE_BROWSER) throw new Error(`The browser tests must run, but ${absence}.`);
    // At the end, beside the summary, where it is seen.
    return () => console.warn(`SKIPPED the console's browser tests: ${absence}.`);
  }
  const copy = await freshCopy();
  const { origin } = copy;
  const link = (await copy.start()).split(/\s+/).find((word) => word.startsWith(`${origin}/#`));
  const log = join(copy.folder, "since-greeting.log");
  for (const stream of [copy.server.stdout, copy.server.stderr])
    stream.on("data", (text) => appendFileSync(log, text));
  provide("server", { executablePath, isFirefox, link, log, origin, ...copy.secrets() });
  return copy.remove;
}

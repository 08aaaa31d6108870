// Each guide's example runs against the source, and ends with the output that the guide shows.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, expect, it } from "vitest";
import { startService } from "../bench/service.ts";

const ENTRIES = { rather: "lib/index.ts", "rather/client": "lib/client/index.ts" };
// That one needs a browser.
const GUIDES = readdirSync("docs/guides").filter(
  (name) => name.endsWith(".md") && name !== "layout.md",
);

const service = await startService();
afterAll(service.stop);

async function run(...parameters) {
  const env = { ...process.env, RATHER_URL: service.url(), RATHER_KEY: service.key };
  return (await promisify(execFile)(process.execPath, parameters, { env })).stdout;
}

it.each(GUIDES)("the example of %s runs", async (name) => {
  const guide = readFileSync(`docs/guides/${name}`, "utf8");
  const block = (language) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(guide)?.[1];
  expect(block("js"), "a js example").toBeDefined();
  expect(block("text"), "a text block with the end of its output").toBeDefined();
  const script = block("js").replace(
    /(?<=from ")rather[^"]*/g,
    (entry) => pathToFileURL(ENTRIES[entry]).href,
  );
  const output = await run("--input-type=module", "--eval", script);
  expect(output.slice(-block("text").length)).toBe(block("text"));
});

it("the tour of the marketplace finds the flat whose charm is in no attribute", async () => {
  expect(await run("examples/flats-tour.ts")).toContain("it likes flat-7 most.");
});

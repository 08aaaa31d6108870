// Each guide's example runs against the source, and ends with the output that the guide shows.
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, expect, it } from "vitest";
import { startService } from "../bench/service.ts";
import { blocksOf } from "./code-blocks.ts";

const ENTRIES = { rather: "lib/index.ts", "rather/client": "lib/client/index.ts" };
// That one is in several parts, and package.test.ts runs it.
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
  const [[example], [end]] = ["js", "text"].map((each) => blocksOf(`docs/guides/${name}`, each));
  const script = example.replace(
    /(?<=from ")rather[^"]*/g,
    (entry) => pathToFileURL(ENTRIES[entry]).href,
  );
  const output = await run("--input-type=module", "--eval", script);
  expect(output.slice(-end.length)).toBe(end);
});

it("the tour of the marketplace finds the flat whose charm is in no attribute", async () => {
  expect(await run("examples/flats-tour.ts")).toContain("it likes flat-7 most.");
});

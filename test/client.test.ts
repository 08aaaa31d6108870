import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, it } from "vitest";
import { clientTypes, TYPES_FILE } from "../scripts/client-types.ts";

it("the client is under 7 KB gzipped, and needs no package", async () => {
  const { outputFiles, metafile } = await build({
    entryPoints: ["lib/client/index.ts"],
    bundle: true,
    minify: true,
    format: "esm",
    metafile: true,
    write: false,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(7000);
  expect(Object.keys(metafile.inputs).filter((file) => !file.startsWith("lib/"))).toEqual([]);
});

it("the client's types are those of the API: run `npm run client-types`", async () => {
  expect(readFileSync(TYPES_FILE, "utf8")).toBe(await clientTypes());
});

// Builds the console and the API reference into web/dist. Wrangler runs it before `dev` and `deploy`.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";

const PUBLIC = "web/public";
const OUTPUT = "web/dist";
const SWAGGER = "node_modules/swagger-ui-dist";
const SWAGGER_FILES = [
  "swagger-ui.css",
  "swagger-ui-bundle.js",
  "swagger-ui-bundle.js.LICENSE.txt",
  "LICENSE",
  "NOTICE",
];

/** Any write restarts `wrangler dev`, which drops the requests on their way. */
function writeIfChanged(path: string, contents: Uint8Array): void {
  if (existsSync(path) && readFileSync(path).equals(contents)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

const { outputFiles } = await build({
  entryPoints: [
    { in: "web/src/main.tsx", out: "console" },
    { in: "web/src/styles/index.css", out: "console" },
    { in: "web/src/reference.ts", out: "docs/reference" },
  ],
  outdir: OUTPUT,
  bundle: true,
  minify: true,
  format: "esm",
  // The first with `light-dark()`, which the colours are written in.
  target: ["chrome123", "firefox120", "safari17.5"],
  write: false,
});
for (const { path, contents } of outputFiles) writeIfChanged(path, contents);

for (const entry of readdirSync(PUBLIC, { recursive: true, withFileTypes: true })) {
  const path = join(entry.parentPath, entry.name);
  if (entry.isFile()) writeIfChanged(join(OUTPUT, relative(PUBLIC, path)), readFileSync(path));
}
for (const name of SWAGGER_FILES)
  writeIfChanged(join(OUTPUT, "docs", name), readFileSync(join(SWAGGER, name)));

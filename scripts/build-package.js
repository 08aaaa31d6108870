// Builds dist/. npm runs this after an install, before a pack, and when it installs from git, on
// whatever Node the user has. So it is plain JavaScript, and does not go through run.js.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const COMPILER = "node_modules/typescript/bin/tsc";
/** The compiler reads a declaration file, but does not emit it. */
const API_TYPES = "lib/client/api.d.ts";

if (!existsSync(COMPILER)) {
  // As after `npm ci --omit=dev`, which must not fail. A pack installs the compiler first.
  console.error("dist/ was not built, because the development dependencies are not installed.");
  process.exit(0);
}

rmSync("dist", { recursive: true, force: true });
const { status } = spawnSync(process.execPath, [COMPILER, "--project", "tsconfig.build.json"], {
  stdio: "inherit",
});
if (status !== 0) process.exit(status ?? 1);
copyFileSync(API_TYPES, `dist/${API_TYPES}`);

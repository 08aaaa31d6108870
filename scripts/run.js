// The entry point of every npm script. It has no dependencies and runs on an old Node: it finds a
// Node that wrangler accepts, installs the packages if need be, and then runs the task. With no
// task, it only installs the packages, which is all that `npm pack` needs.
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const [major, minor] = process.versions.node.split(".").map(Number);
const isRecentNode = major > 23 || (major === 22 && minor >= 19);
const ownNode = join(root, ".node");
const isWindows = process.platform === "win32";
const ORPHAN_CHECK_MILLISECONDS = 200;

/** Keeps wrangler and miniflare from calling outside hosts, and drops their per-request tracing. */
const LOCAL_ONLY = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_NO_SKILLS_UPDATE_PROMPTS: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  X_LOCAL_OBSERVABILITY: "false",
};

const path = [
  isRecentNode ? dirname(process.execPath) : join(ownNode, "bin"),
  join(root, "node_modules", ".bin"),
  process.env.PATH,
].join(delimiter);
const env = { ...process.env, ...LOCAL_ONLY, PATH: path };
/** @type {import("node:child_process").SpawnOptions} */
const options = { cwd: root, env, stdio: "inherit", shell: isWindows };

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

function installNode() {
  if (isRecentNode || existsSync(join(ownNode, "bin", "node"))) return;
  console.log(`Node ${process.versions.node} is too old for wrangler. Putting Node 24 in .node/`);
  const create = ["create", "--yes", "--quiet", "--prefix", ownNode];
  const source = ["--override-channels", "--channel", "conda-forge", "nodejs=24"];
  if (spawnSync("micromamba", [...create, ...source], options).status !== 0) {
    fail(
      "That needs micromamba. Or install Node 24 (or 22.19+) from https://nodejs.org and retry.",
    );
  }
}

function installPackages() {
  const stamp = join(root, "node_modules", ".lock-hash");
  const hash = createHash("sha256")
    .update(readFileSync(join(root, "package-lock.json")))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;
  const install = ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  // `npm pack` prints the tarball's name on standard output, and hands down its own --dry-run.
  install.push("--dry-run=false");
  if (spawnSync("npm", install, { ...options, stdio: ["inherit", 2, 2] }).status !== 0)
    fail("Could not install the packages.");
  writeFileSync(stamp, hash);
}

const [command, ...parameters] = process.argv.slice(2);
if (command) installNode();
installPackages();
if (!command) process.exit(0);
const task = spawn(command, parameters, options);
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => task.kill(signal));
}
// A signal to npm ends only the shell that it started, which would leave a server running.
const parent = process.ppid;
setInterval(() => process.ppid === parent || task.kill(), ORPHAN_CHECK_MILLISECONDS);
task.on("error", (error) => fail(error.message));
task.on("exit", (code) => process.exit(code ?? 1));

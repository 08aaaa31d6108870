// `npm start`: secrets, a migrated local D1 and the examples, then the Worker under wrangler.
import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parseEnv } from "node:util";
import { loadExamples } from "./load-examples.ts";

const SECRETS_FILE = ".dev.vars";
const WRANGLER = "node_modules/wrangler/wrangler-dist/cli.js";
const HOST = "127.0.0.1";
const POLL_MILLISECONDS = 100;

const port = process.env.PORT || "8787";
const origin = `http://${HOST}:${port}`;

function readSecrets(): NodeJS.Dict<string> {
  return existsSync(SECRETS_FILE) ? parseEnv(readFileSync(SECRETS_FILE, "utf8")) : {};
}

/** Leaves the file's other lines as they are. */
function writeSecret(name: string, value: string): void {
  const lines = existsSync(SECRETS_FILE) ? readFileSync(SECRETS_FILE, "utf8").split("\n") : [];
  const kept = lines.filter((line) => line !== "" && !line.startsWith(`${name}=`));
  writeFileSync(SECRETS_FILE, `${[...kept, `${name}=${value}`].join("\n")}\n`, { mode: 0o600 });
}

/** The key is in the link's fragment, which a browser never sends. */
function greeting(key: string): string {
  return `
Rather is serving on ${origin}, with its keys in ${SECRETS_FILE}. Open the console:

  ${origin}/#model=phones&key=${key}

Or ask for a first question:

  curl -s -X POST ${origin}/v1/models/phones/users/me/question \\
    -H "Authorization: Bearer ${key}"
`;
}

if (!readSecrets().ADMIN_KEY) writeSecret("ADMIN_KEY", randomBytes(32).toString("hex"));
// With no terminal attached, wrangler applies the migrations without asking.
execFileSync(process.execPath, [WRANGLER, "d1", "migrations", "apply", "DB", "--local"], {
  encoding: "utf8",
});
// Loading the examples reads wrangler.toml, which needs the folder that `wrangler dev` will fill.
mkdirSync("web/dist", { recursive: true });
const key = await loadExamples(readSecrets().EXAMPLE_KEY);
if (key !== readSecrets().EXAMPLE_KEY) writeSecret("EXAMPLE_KEY", key);

const serve = [
  "dev",
  "--ip",
  HOST,
  "--port",
  port,
  "--inspector-port",
  "0",
  "--show-interactive-dev-session=false",
];
const server = spawn(process.execPath, [WRANGLER, ...serve, ...process.argv.slice(2)], {
  stdio: "inherit",
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
  process.on(signal, () => server.kill(signal));
server.on("exit", (code) => process.exit(code ?? 0));

// Only our own server knows this key, so another program on the port is not taken for it.
const probe = { headers: { Authorization: `Bearer ${key}` } };
while (!(await fetch(`${origin}/v1/models`, probe).catch(() => undefined))?.ok)
  await sleep(POLL_MILLISECONDS);
console.log(greeting(key));

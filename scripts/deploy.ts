// `npm run deploy`: the databases, their migrations, the Worker and its secret. It is safe to run again.
import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { unstable_readConfig as readConfig } from "wrangler";

/** A file, because what a script prints often ends up in a log. */
const KEY_FILE = ".admin-key";

const LOCATIONS: Record<string, string> = {
  wnam: "western North America",
  enam: "eastern North America",
  weur: "western Europe",
  eeur: "eastern Europe",
  apac: "Asia and the Pacific",
  oc: "Oceania",
};

const USAGE = `Usage: npm run deploy -- --location PLACE
Every answer is written there, and a database cannot be moved, so take the nearest to your users:
${Object.entries(LOCATIONS)
  .map(([code, place]) => `  ${code.padEnd(6)}${place}`)
  .join("\n")}`;

interface Database {
  readonly binding: string;
  readonly database_name?: string;
  readonly database_id?: string;
}

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

function readLocation(): string | undefined {
  try {
    const { location } = parseArgs({ options: { location: { type: "string" } } }).values;
    if (location === undefined || Object.hasOwn(LOCATIONS, location)) return location;
    throw new Error(`There is no location "${location}".`);
  } catch (error) {
    return fail(`${(error as Error).message}\n${USAGE}`);
  }
}

/** Gives what it printed, if that is piped. Gives undefined after a failure that matches `expected`. */
function wrangler(
  parameters: string[],
  { expected, ...options }: SpawnSyncOptions & { expected?: RegExp } = {},
): string | undefined {
  const shell = process.platform === "win32";
  const run = spawnSync("wrangler", parameters, { stdio: "inherit", shell, ...options });
  if (run.status === 0) return String(run.stdout);
  const reason = String(run.error ?? run.stderr ?? "");
  if (expected?.test(reason)) return undefined;
  return fail(
    `${reason}\n"wrangler ${parameters.join(" ")}" failed, so the deployment stopped there.`,
  );
}

function listNames(parameters: string[], expected?: RegExp): string[] {
  const listed = wrangler(parameters, { stdio: "pipe", expected }) ?? "[]";
  return JSON.parse(listed).map(({ name }: { name: string }) => name);
}

/** Wrangler finds a database that has no `database_id` by its name. */
function findMissing(databases: readonly Database[]): string[] {
  const named = databases.flatMap((each) => (each.database_id ? [] : (each.database_name ?? [])));
  const existing = named.length > 0 ? listNames(["d1", "list", "--json"]) : [];
  return named.filter((name) => !existing.includes(name));
}

function putAdminKey(): void {
  // Saved first, so that the Worker never has a key that nobody knows.
  if (!existsSync(KEY_FILE))
    writeFileSync(KEY_FILE, randomBytes(32).toString("hex"), { mode: 0o600 });
  const input = readFileSync(KEY_FILE, "utf8").trim();
  wrangler(["secret", "put", "ADMIN_KEY"], { input, stdio: ["pipe", "inherit", "inherit"] });
  console.log(`Your ADMIN_KEY is in ${KEY_FILE}. Keep a copy, since Cloudflare will not show it.`);
}

const location = readLocation();
const databases: Database[] = readConfig({}).d1_databases;
const missing = findMissing(databases);
// Any other failure must stop the run, or a key that is in use would be replaced.
const secrets = listNames(["secret", "list", "--format", "json"], /Worker ".*" not found/);

for (const name of missing) {
  if (!location) fail(`The database "${name}" does not exist yet, and needs a location.\n${USAGE}`);
  wrangler(["d1", "create", name, "--location", location]);
}
if (location && missing.length === 0)
  console.log("The databases exist already, so --location changes nothing.");
// Without --force, declining wrangler's prompt would count as a success.
for (const { binding } of databases)
  wrangler(["d1", "migrations", "apply", binding, "--remote", "--force"]);
wrangler(["deploy"]);

if (!secrets.includes("ADMIN_KEY")) {
  // A build machine's files are thrown away.
  if (process.env.CI)
    fail("The Worker is deployed, but serves nothing until you set its secret ADMIN_KEY.");
  putAdminKey();
}
console.log("Deployed. To check it: ADMIN_KEY=... npm run smoke -- URL");

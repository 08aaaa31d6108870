// The deployment script, against a stand-in. The real wrangler is not on its PATH.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { unstable_readConfig as readConfig } from "wrangler";

const LOOKS = ["d1 list --json", "secret list --format json"];
const migrate = (binding) => `d1 migrations apply ${binding} --remote --force`;
const LIVE = { databases: ["rather"], secrets: { ADMIN_KEY: "the key in use" } };

function checkOut(account = {}, moreConfig = "") {
  const folder = mkdtempSync(join(tmpdir(), "rather-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = (name) => join(folder, name);
  const standIn = `#!/bin/sh\nexec "${process.execPath}" "${resolve("test/stand-in-wrangler.js")}" "$@"`;
  writeFileSync(file("wrangler"), standIn, { mode: 0o755 });
  writeFileSync(file("wrangler.toml"), readFileSync("wrangler.toml", "utf8") + moreConfig);
  let state = { databases: [], ...account };
  const deploy = (parameters = [], { failsAt = "", env = {} } = {}) => {
    writeFileSync(file("account.json"), JSON.stringify({ ...state, failsAt, commands: [] }));
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [resolve("scripts/deploy.ts"), ...parameters],
      { cwd: folder, env: { PATH: folder, HOME: folder, WRANGLER_SEND_METRICS: "false", ...env } },
    );
    state = JSON.parse(readFileSync(file("account.json"), "utf8"));
    return { ...state, status, output: `${stdout}${stderr}` };
  };
  return { deploy, file };
}

it("makes the database where it is told to, migrates, deploys, and sets a secret once", () => {
  const { deploy, file } = checkOut();
  const first = deploy(["--location", "weur"]);
  const key = readFileSync(file(".admin-key"), "utf8");
  expect(first).toMatchObject({
    status: 0,
    commands: [
      ...LOOKS,
      "d1 create rather --location weur",
      migrate("DB"),
      "deploy",
      "secret put ADMIN_KEY",
    ],
    secrets: { ADMIN_KEY: key },
  });
  expect(key).toMatch(/^[\da-f]{64}$/);
  expect(first.output).not.toContain(key);
  expect(statSync(file(".admin-key")).mode & 0o777).toBe(0o600);
  expect(deploy()).toMatchObject({ status: 0, commands: [...LOOKS, migrate("DB"), "deploy"] });
});

it.each([[[]], [["--location", "mars"]], [["--dry-run"]]])(
  "changes nothing, and lists the locations, given %j",
  (parameters) => {
    const { status, output, commands } = checkOut().deploy(parameters);
    expect([status, commands.filter((each) => !LOOKS.includes(each))]).toEqual([1, []]);
    expect(output).toContain("western Europe");
  },
);

it("makes a database that was added, and migrates every one", () => {
  const added = '[[d1_databases]]\nbinding = "DB_1"\ndatabase_name = "rather-1"\n';
  expect(checkOut(LIVE, added).deploy(["--location", "oc"]).commands).toEqual([
    ...LOOKS,
    "d1 create rather-1 --location oc",
    migrate("DB"),
    migrate("DB_1"),
    "deploy",
  ]);
});

it.each(["secret list", "d1 migrations"])(
  "neither deploys nor replaces the key if `%s` fails",
  (failsAt) => {
    const { status, commands, secrets } = checkOut(LIVE).deploy([], { failsAt });
    expect([status, commands.at(-1), secrets]).toEqual([
      1,
      expect.stringContaining(failsAt),
      LIVE.secrets,
    ]);
  },
);

it("makes no key on a build machine, where nobody could read it", () => {
  expect(checkOut({ databases: ["rather"] }).deploy([], { env: { CI: "true" } })).toMatchObject({
    status: 1,
    commands: [...LOOKS, migrate("DB"), "deploy"],
    output: expect.stringContaining("ADMIN_KEY"),
  });
});

it("keeps no logs, since Cloudflare would add URLs that name users", () => {
  expect(readConfig({}).observability).toMatchObject({ logs: { enabled: false } });
});

it("has no preview URLs, and gives the deploy button a secret to ask for, with no default", () => {
  expect(readConfig({}).preview_urls).toBe(false);
  expect({ ...parseEnv(readFileSync(".dev.vars.example", "utf8")) }).toEqual({ ADMIN_KEY: "" });
});

// The tarball as a user gets it, with no network: its dependencies are links to those installed here.
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, it } from "vitest";
import { createTestHarness } from "wrangler";
import { phones } from "../examples/phones.ts";
import { blocksOf } from "./code-blocks.ts";
import { copyRepository, linkPackages } from "./fresh-copy.ts";

const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "rather-")));
const [clone, project] = [join(folder, "clone"), join(folder, "project")];
const installed = join(project, "node_modules/rather");
const { dependencies } = JSON.parse(fs.readFileSync("package.json", "utf8"));
const ADMIN_KEY = crypto.randomUUID();

async function run(cwd, command, ...parameters) {
  const running = promisify(execFile)(command, parameters, { cwd });
  return (await running.catch((error) => expect.fail(error.message + error.stdout))).stdout.trim();
}

function write(name, text) {
  fs.mkdirSync(dirname(join(project, name)), { recursive: true });
  fs.writeFileSync(join(project, name), text);
}

const example = blocksOf("README.md", "js").find((block) => block.includes('from "rather";'));
const [mounted, whole] = blocksOf("docs/mounting.md", "ts");

function typeCheck(compilerOptions, ...files) {
  const shared = { strict: true, noEmit: true, target: "es2022", types: [] };
  write(
    "tsconfig.json",
    JSON.stringify({ compilerOptions: { ...shared, ...compilerOptions }, files }),
  );
  return run(project, resolve("node_modules/.bin/tsc"));
}

async function serve(source, onTestFinished) {
  write("src/index.ts", source);
  const workers = [{ configPath: "wrangler.toml", secrets: { ADMIN_KEY } }];
  const server = createTestHarness({ root: project, workers });
  onTestFinished(() => server.close());
  const { origin } = (await server.listen()).url;
  await server.getWorker().applyD1Migrations("DB");
  return { origin, worker: server.getWorker() };
}

beforeAll(async () => {
  copyRepository(clone);
  const tarball = await run(clone, "npm", "pack", "--silent", "--offline");
  fs.mkdirSync(installed, { recursive: true });
  await run(installed, "tar", "-xzf", join(clone, tarball), "--strip-components=1");
  linkPackages(Object.keys(dependencies), installed);
  // The host's own copy, as it has whenever it wants another version.
  fs.cpSync("node_modules/hono", join(project, "node_modules/hono"), { recursive: true });
  linkPackages(["@cloudflare/workers-types"], project);
  write("package.json", '{"type": "module"}');
  write("example.js", example);
  write("wrangler.toml", blocksOf("docs/mounting.md", "toml")[0]);
});

afterAll(() => fs.rmSync(folder, { recursive: true }));

it("holds the build and every migration, and nothing else", () => {
  const shipped = fs.readdirSync(installed).filter((name) => name !== "node_modules");
  expect(shipped).toEqual(["LICENSE", "README.md", "dist", "migrations", "package.json"]);
  expect(fs.readdirSync(join(installed, "dist"))).toEqual(["functions", "lib"]);
  expect(fs.readdirSync(join(installed, "migrations"))).toEqual(
    fs.readdirSync("migrations").filter((name) => name.endsWith(".sql")),
  );
});

it("runs the README's example", async () => {
  expect(await run(project, "node", "example.js")).toBe("riverside");
});

it("runs the example of the library's page", async () => {
  const rows = Array.from({ length: 12 }, (_, user) => `${user},1,0,$7\n${user},1,1,$5\n`);
  write("study.csv", `respondent,task,chosen,price\n${rows.join("")}`);
  write("study.js", blocksOf("docs/library.md", "js")[0]);
  expect(await run(project, "node", "study.js")).toMatch(/^{ price: -\d/);
});

it("runs the layout guide, whose first screen takes under 20 lines", async () => {
  const blocks = blocksOf("docs/guides/layout.md", "js");
  expect(blocks[0].split("\n").length).toBeLessThan(20);
  write("layout.js", blocks.join(""));
  const lines = (await run(project, "node", "layout.js")).split("\n");
  const controls = lines.slice(0, -3).filter((line) => !/^(root|main|tone|disc) /.test(line));
  expect(controls).toHaveLength(10);
  expect(controls[2]).toMatch(/^volume slider( \d+){4}$/);
  expect(lines.slice(-3)).toEqual(["radio", "true", "knob"]);
});

it("bundles for a browser, and runs with nothing of Node's", async () => {
  const contents = `${example}
    import { readCatalog } from "rather";
    console.log(readCatalog("id,price\\na,5\\nb,7").items[1].id);`;
  const stdin = { contents, resolveDir: project };
  const { outputFiles } = await build({ stdin, bundle: true, platform: "browser", write: false });
  const lines = [];
  const console = { log: (line) => lines.push(line) };
  runInNewContext(outputFiles[0].text, { console, TextEncoder, TextDecoder });
  expect(lines).toEqual(["riverside", "b"]);
});

it("uses nothing that Node 20 lacks, outside the Worker", () => {
  const lib = ["es2023", "es2024.string"];
  const types = ["@cloudflare/workers-types"];
  const files = ["lib", "lib/client", "lib/layouts"].map((folder) =>
    join(clone, folder, "index.ts"),
  );
  const options = {
    lib,
    types,
    module: "preserve",
    allowImportingTsExtensions: true,
    skipLibCheck: true,
  };
  return typeCheck(options, ...files);
});

it.each(["nodenext", "preserve"])("type-checks with the module setting %s", (module) => {
  write(
    "example.ts",
    `${example}
    import { createClient } from "rather/client";
    import { devices, layoutModel, toLayout } from "rather/layouts";
    const screen = { width: 100, height: 100 };
    const lamp = toLayout([{ label: "On", type: "boolean" }], devices.touch, screen);
    createModel(layoutModel(devices.touch), { layouts: { lamp } });
    const remote = createClient({ url: "" }).user("routes", "me");
    // @ts-expect-error
    me.answer({ type: "choise" });
    // @ts-expect-error
    remote.answer({ type: "choise" });`,
  );
  return typeCheck({ module }, "example.ts");
});

it("type-checks in a Worker", () => {
  write("src/index.ts", mounted);
  const types = ["@cloudflare/workers-types"];
  return typeCheck(
    { module: "preserve", lib: ["es2022"], types, skipLibCheck: true },
    "src/index.ts",
  );
});

it("serves the question loop under a prefix, beside the host's routes", async (test) => {
  const { origin, worker } = await serve(mounted, test.onTestFinished);
  const { createClient } = await import(join(installed, "dist/lib/client/index.js"));
  const url = `${origin}/rather`;
  const admin = createClient({ url, key: ADMIN_KEY });
  const { key } = await admin.call("POST /v1/projects", { body: { name: "mounted" } });
  const client = createClient({ url, key });
  const path = { model: "phones" };
  await client.call("PUT /v1/models/{model}", { path, body: phones.model });
  await client.call("POST /v1/models/{model}/items", { path, body: phones.items });
  for (const user of ["a/1", "b"].map((id) => client.user("phones", id))) {
    const { options } = (await user.question()).question;
    const step = await user.answer({ type: "choice", options, chosen: 1 });
    expect(step).toMatchObject({ answers: 1, question: { options: [{}, {}] } });
    expect((await user.rank({ items: options })).items[0].id).toBe(options[1].id);
  }

  const headers = { Authorization: `Bearer ${key}`, Origin: "https://shop.example" };
  const get = (target) => fetch(origin + target, { headers });
  const page = await get("/rather/v1/models/phones/weights?format=csv&limit=1");
  const [, next] = /<(.*)>/.exec(page.headers.get("Link"));
  expect(await (await get(next)).text()).toMatch(/\nb,1,/);
  expect((await (await get("/rather/openapi.json")).json()).servers).toEqual([{ url: "/rather" }]);
  for (const target of ["/rather", "/rather/nowhere", "/rather/v1/models/gone"]) {
    const reply = await get(target);
    expect([reply.status, reply.headers.get("Content-Type")]).toEqual([
      404,
      "application/problem+json",
    ]);
  }
  for (const [target, text] of [
    ["/", "My own page"],
    ["/v1/models", "404 Not Found"],
  ]) {
    const reply = await get(target);
    expect(await reply.text()).toBe(text);
    expect([...reply.headers.keys()].join()).not.toMatch(/access-control|request-id/);
  }

  await worker.scheduled({ cron: "17 * * * *" });
  expect(await client.call("GET /v1/models/{model}/population", { path })).toMatchObject({
    count: 2,
  });
});

it("serves whole", async (test) => {
  const { origin } = await serve(whole, test.onTestFinished);
  const headers = { Authorization: `Bearer ${ADMIN_KEY}` };
  const reply = await fetch(`${origin}/v1/projects`, { headers });
  expect(await reply.json()).toEqual({ projects: [], next: null });
});

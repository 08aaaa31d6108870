import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseEnv, promisify } from "node:util";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { createClient } from "../lib/client/index.ts";

const LOCAL_STATE = [".git", ".node", ".wrangler", ".dev.vars", "node_modules"];
const WAIT = { timeout: 60_000, interval: 100 };

const folder = mkdtempSync(join(tmpdir(), "rather-"));
const options = { cwd: folder, env: { ...process.env } };
let server = null;

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** Gives the request that `npm start` prints. */
function start() {
  server = spawn("npm", ["start"], { ...options, detached: true });
  let output = "";
  for (const stream of [server.stdout, server.stderr])
    stream.on("data", (text) => (output += text));
  return vi.waitFor(() => {
    expect(output).toMatch(/Bearer \S+"/);
    return /curl [^"]+"[^"]+"/.exec(output)[0];
  }, WAIT);
}

/** The pipes close only when every process that `npm start` began has gone. */
async function stop() {
  server.kill();
  await once(server, "close");
}

async function shell(script) {
  const { stdout } = await promisify(execFile)("sh", ["-e", "-c", script], options);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

beforeAll(async () => {
  for (const name of readdirSync(".").filter((each) => !LOCAL_STATE.includes(each))) {
    cpSync(name, join(folder, name), { recursive: true });
  }
  // A link for each package: through one link to the folder, a reinstall would empty the real one.
  mkdirSync(join(folder, "node_modules"));
  for (const name of readdirSync("node_modules")) {
    symlinkSync(resolve("node_modules", name), join(folder, "node_modules", name));
  }
  options.env.PORT = String(await freePort());
});

afterAll(async () => {
  await stop();
  rmSync(folder, { recursive: true });
}, WAIT.timeout);

it("follows the README in a fresh copy, and keeps its keys and data across a restart", async () => {
  const request = await start();
  const [{ question }] = await shell(request);
  expect(question.options).toHaveLength(2);

  const section = readFileSync("README.md", "utf8")
    .split("\n## ")
    .find((each) => each.startsWith("Walk-through"));
  const blocks = [...section.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block);
  const ranked = { id: expect.any(String), explain: { price: expect.any(Number) } };
  expect(await shell(blocks.join(""))).toMatchObject([
    { question },
    { answers: 1, question: { differences: expect.any(Array) } },
    { items: [ranked, ranked, ranked] },
    { answers: 0, question },
    { id: "routes" },
    { created: 2 },
    { answers: 1 },
    { items: [{ id: "riverside" }, { id: "express" }] },
  ]);

  await stop();
  expect(await start()).toBe(request);
  const [, user] = await shell(`${blocks[0]}api GET models/phones/users/me`);
  expect(user.version).toBe(2);
});

it("keeps every acknowledged answer, and bills it once, when the server is killed", async () => {
  const { EXAMPLE_KEY } = parseEnv(readFileSync(join(folder, ".dev.vars"), "utf8"));
  const client = createClient({
    url: `http://127.0.0.1:${options.env.PORT}`,
    key: EXAMPLE_KEY,
    retries: 0,
  });
  const path = { model: "phones", user: "killed" };
  const billed = async () =>
    (
      await client.call("GET /v1/usage", {
        query: { from: new Date(Date.now() - 86_400_000).toISOString().slice(0, 10) },
      })
    ).total.answers;
  const before = await billed();
  const closed = once(server, "close");
  const acknowledged = [];
  const answerUntilKilled = async (lane) => {
    for (let turn = 0; ; turn++) {
      const body = {
        id: `${lane}-${turn}`,
        type: "choice",
        options: ["acme-pebble", "zenith-pro"],
        chosen: 0,
      };
      await client.call("POST /v1/models/{model}/users/{user}/answers", { path, body });
      // The whole group of processes that `start` began, with requests still on their way.
      if (acknowledged.push(body.id) === 60) process.kill(-server.pid, "SIGKILL");
    }
  };
  await Promise.allSettled([0, 1, 2, 3, 4, 5, 6, 7].map(answerUntilKilled));
  expect(acknowledged.length).toBeGreaterThanOrEqual(60);
  await closed;

  await start();
  const { answers, state } = await client.call("GET /v1/models/{model}/users/{user}/export", {
    path,
  });
  expect(answers.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
  expect([state.answers, (await billed()) - before]).toEqual([answers.length, answers.length]);
});

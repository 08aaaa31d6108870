import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv, promisify } from "node:util";
import { afterAll, expect, it } from "vitest";
import { createClient } from "../lib/client/index.ts";
import { freshCopy } from "./console/fresh-copy.ts";

const copy = await freshCopy();
const { folder, options, stop } = copy;

/** Gives the request that `npm start` prints. */
async function start() {
  return /curl [^"]+"[^"]+"/.exec(await copy.start())[0];
}

async function shell(script) {
  const { stdout } = await promisify(execFile)("sh", ["-e", "-c", script], options);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

afterAll(copy.remove, 60_000);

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
  const closed = once(copy.server, "close");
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
      if (acknowledged.push(body.id) === 60) process.kill(-copy.server.pid, "SIGKILL");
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

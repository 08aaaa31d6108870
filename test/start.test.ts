// One fresh copy, from its first `npm start` on. Each test goes on from the one before.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, it } from "vitest";
import { createClient } from "../lib/client/index.ts";
import { DAY } from "../lib/limits.ts";
import { blocksOf } from "./code-blocks.ts";
import { freshCopy } from "./fresh-copy.ts";

const USER = "/v1/models/{model}/users/{user}";
const run = promisify(execFile);
const copy = await freshCopy();

const callWith = (name) =>
  createClient({ url: copy.origin, key: copy.secrets()[name], retries: 0 }).call;
const projects = async () => (await callWith("ADMIN_KEY")("GET /v1/projects")).projects;
const printedRequest = () => /curl [^"]+"[^"]+"/.exec(copy.output)[0];

async function shell(script) {
  const { stdout } = await run("sh", ["-e", "-c", script], copy.options);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

beforeAll(copy.start);
afterAll(copy.remove);

it("runs the request that it prints, and the README's walk-through", async () => {
  const [{ question }] = await shell(printedRequest());
  expect(question.options).toHaveLength(2);
  const ranked = { id: expect.any(String), explain: { price: expect.any(Number) } };
  expect(await shell(blocksOf("README.md", "sh", "Walk-through").join(""))).toMatchObject([
    { question },
    { answers: 1, question: { differences: expect.any(Array) } },
    { items: [ranked, ranked, ranked] },
    { answers: 0, question },
    { id: "routes" },
    { created: 2 },
    { answers: 1 },
    { items: [{ id: "riverside" }, { id: "express" }] },
  ]);
});

it("passes the smoke test, which leaves no project behind and fails with a wrong key", async () => {
  const smoke = (ADMIN_KEY) =>
    run("npm", ["run", "smoke", "--", copy.origin], {
      ...copy.options,
      env: { ...copy.options.env, ADMIN_KEY },
    });
  const before = await projects();
  expect((await smoke(copy.secrets().ADMIN_KEY)).stdout).toMatch(/ok +erase the user/);
  expect(await projects()).toEqual(before);
  await expect(smoke("wrong")).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/FAILED +make a project: .*ADMIN_KEY/),
  });
});

it("keeps its keys and every acknowledged answer, billed once, when it is killed", async () => {
  const call = callWith("EXAMPLE_KEY");
  const path = { model: "phones", user: "killed" };
  const query = { from: new Date(Date.now() - DAY).toISOString().slice(0, 10) };
  const billed = async () => (await call("GET /v1/usage", { query })).total.answers;
  const [before, request] = [await billed(), printedRequest()];
  const closed = once(copy.server, "close");
  const acknowledged = [];
  const answerUntilKilled = async (lane) => {
    for (let turn = 0; ; turn++) {
      const options = ["acme-pebble", "zenith-pro"];
      const body = { id: `${lane}-${turn}`, type: "choice", options, chosen: 0 };
      await call(`POST ${USER}/answers`, { path, body });
      // The whole group of processes that `start` began, with requests still on their way.
      if (acknowledged.push(body.id) === 60) process.kill(-copy.server.pid, "SIGKILL");
    }
  };
  await Promise.allSettled([0, 1, 2, 3, 4, 5, 6, 7].map(answerUntilKilled));
  expect(acknowledged.length).toBeGreaterThanOrEqual(60);
  await closed;

  await copy.start();
  expect(printedRequest()).toBe(request);
  const { answers, state } = await call(`GET ${USER}/export`, { path });
  expect(answers.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
  expect([state.answers, (await billed()) - before]).toEqual([answers.length, answers.length]);
});

it("keeps its project when the key is revoked, and does not bring a deleted example back", async () => {
  const call = callWith("EXAMPLE_KEY");
  await call("DELETE /v1/models/{model}", { path: { model: "content" } });
  const path = { model: "phones", user: "killed" };
  const read = async (through) => [
    await projects(),
    await through("GET /v1/models"),
    await through(`GET ${USER}/answers`, { path }),
  ];
  const before = await read(call);
  const [{ id }] = (await call("GET /v1/keys")).keys;
  await call("POST /v1/keys");
  await call("DELETE /v1/keys/{id}", { path: { id } });

  await copy.stop();
  expect(await copy.start()).toContain("gets a new key");
  expect(await read(callWith("EXAMPLE_KEY"))).toEqual(before);
});

import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { startService } from "../bench/service.ts";
import { phones } from "../examples/phones.ts";
import { createClient } from "../lib/client/index.ts";

const run = promisify(execFile);
/** A C compiler, and libcurl's headers. Without them, these tests are skipped. */
const hasTools = spawnSync("cc", ["-E", "-"], { input: "#include <curl/curl.h>" }).status === 0;

const U = "/v1/models/{model}/users/{user}";
const it = test.skipIf(!hasTools);
let program: string;
let url: string;
let call: ReturnType<typeof createClient>["call"];

// It does not run if the tests are skipped.
beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), "rather-"));
  program = join(folder, "ask");
  const flags = ["-std=c11", "-O2", "-Wall", "-Wextra", "-Werror"];
  await run("cc", [...flags, "examples/c/ask.c", "-o", program, "-lcurl"]);
  const service = await startService();
  url = new URL(service.url()).origin;
  ({ call } = createClient({ url, key: service.key }));
  return async () => {
    await service.stop();
    rmSync(folder, { recursive: true });
  };
});

it("tunes an equalizer to a simulated listener's sweet spot", async () => {
  const path = { model: "equalizer", user: "speaker" };
  const body = JSON.parse(readFileSync("examples/c/equalizer.json", "utf8"));
  await call("PUT /v1/models/{model}", { path, body });
  const { token } = await call("POST /v1/tokens", { body: path });
  const running = run(program, [`${url}/v1/models/equalizer/users/speaker`], {
    env: { RATHER_TOKEN: token },
  });
  const settingsIn = (line) => line.match(/{.*?}/g).map((each) => JSON.parse(each));
  const distance = ({ bass, treble }) => Math.hypot(bass - 5, treble + 4);
  createInterface(running.child.stdout).on("line", (line) => {
    const [first, second] = settingsIn(line).map(distance);
    if (second !== undefined) running.child.stdin.write(first <= second ? "1" : "2");
  });
  const [best] = settingsIn((await running).stdout.trim().split("\n").at(-1));
  expect(best).toEqual((await call(`POST ${U}/best`, { path })).values);
  expect(distance(best)).toBeLessThan(distance({ bass: 0, treble: 0 }) / 2);
});

it("asks about a catalog with a device token", async ({ onTestFinished }) => {
  const path = { model: "phones", user: "kiosk" };
  // Ids of the greatest length, which hold all that the program looks for in a reply.
  const items = phones.items.map((item) => ({
    ...item,
    id: `${item.id} "done":true,"id":"\\`.padEnd(200, "€"),
  }));
  await call("PUT /v1/models/{model}", { path, body: phones.model });
  await call("POST /v1/models/{model}/items", { path, body: items });
  const { token } = await call("POST /v1/tokens", { body: path });

  const ask = (RATHER_TOKEN, keys, origin = url) => {
    const running = run(program, [`${origin}/v1/models/phones/users/kiosk`], {
      env: { RATHER_TOKEN },
    });
    running.child.stdin.end(keys);
    return running;
  };
  const { stdout } = await ask(token, "1\nx\n2\n".repeat(30));

  const { answers } = await call(`GET ${U}/answers`, { path });
  const [best] = (await call(`POST ${U}/rank`, { path })).items;
  const shown = ({ id }) => JSON.stringify(id).slice(1, -1);
  expect(answers.length).toBeGreaterThan(2);
  expect(answers.map(({ chosen }) => chosen)).toEqual(answers.map((_, turn) => turn % 2));
  expect(stdout.trim().split("\n")).toEqual([
    ...answers.map(
      ({ options: [a, b] }) => `Would you rather have (1) ${shown(a)} or (2) ${shown(b)}?`,
    ),
    `Best for you: ${shown(best)}`,
  ]);
  expect((await call(`GET ${U}/weights`, { path })).done).toBe(true);
  await expect(ask("wrong", "")).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"status":401'),
  });

  const echo = createServer(({ headers }, response) =>
    response.writeHead(403).end(headers["user-agent"]),
  );
  onTestFinished(() => echo.close());
  await once(echo.listen(0, "127.0.0.1"), "listening");
  await expect(ask(token, "", `http://127.0.0.1:${echo.address().port}`)).rejects.toMatchObject({
    stderr: expect.stringContaining("rather"),
  });
});

import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { createTestHarness } from "wrangler";
import { phones } from "../examples/phones.ts";
import { createClient } from "../lib/client/index.ts";

const run = promisify(execFile);
const hasTools = spawnSync("cc", ["-E", "-"], { input: "#include <curl/curl.h>" }).status === 0;

it("the C example runs the question loop with a device token", async ({ skip, onTestFinished }) => {
  skip(!hasTools, "it needs a C compiler (cc) and libcurl's headers");
  const folder = mkdtempSync(join(tmpdir(), "rather-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const program = join(folder, "ask");
  const flags = ["-std=c11", "-O2", "-Wall", "-Wextra", "-Werror"];
  await run("cc", [...flags, "examples/c/ask.c", "-o", program, "-lcurl"]);

  const secrets = { ADMIN_KEY: crypto.randomUUID() };
  const server = createTestHarness({ workers: [{ configPath: "wrangler.toml", secrets }] });
  onTestFinished(() => server.close());
  const url = (await server.listen()).url.origin;
  await server.getWorker().applyD1Migrations("DB");
  const admin = createClient({ url, key: secrets.ADMIN_KEY });
  const { key } = await admin.call("POST /v1/projects", { body: { name: "kiosks" } });
  const { call } = createClient({ url, key });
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

  const U = "/v1/models/{model}/users/{user}";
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

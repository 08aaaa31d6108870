// `npm run smoke -- URL`: takes one user through a deployment, in a project that it then deletes.
import assert from "node:assert/strict";
import { phones } from "../examples/phones.ts";
import { createClient } from "../lib/client/index.ts";

const [url = ""] = process.argv.slice(2);
const { ADMIN_KEY } = process.env;
if (!(/^https?:\/\//.test(url) && ADMIN_KEY)) {
  console.error("Usage: ADMIN_KEY=... npm run smoke -- https://YOUR-DEPLOYMENT");
  process.exit(1);
}

const ANSWERS = "POST /v1/models/{model}/users/{user}/answers";
const path = { model: "phones", user: "smoke" };
const connection = { url, retries: 1, timeout: 10_000 };

async function step<T>(name: string, task: () => Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await task().catch((error: Error) => {
    console.error(`FAILED  ${name}: ${error.message}`);
    throw error;
  });
  console.log(`ok      ${name} (${Math.round(performance.now() - start)} ms)`);
  return result;
}

async function expectPage(page: string, pattern: RegExp): Promise<void> {
  const response = await fetch(new URL(page, url), {
    signal: AbortSignal.timeout(connection.timeout),
  });
  const text = await response.text();
  assert(
    response.ok && pattern.test(text),
    `${page} gave ${response.status}: ${text.slice(0, 300)}`,
  );
}

async function useProject(key: string): Promise<void> {
  const server = createClient({ ...connection, key });
  await step("store a model and its items", async () => {
    await server.call("PUT /v1/models/{model}", { path, body: phones.model as never });
    await server.call("POST /v1/models/{model}/items", { path, body: phones.items as never });
  });
  const { token } = await step("make a device token", () =>
    server.call("POST /v1/tokens", { body: path }),
  );
  const device = createClient({ ...connection, token: () => token });
  const user = device.user(path.model, path.user);
  const { options } = await step("ask a question", async () => {
    const { question } = await user.question();
    return question ?? assert.fail("There is none.");
  });
  const body = { id: "first", type: "choice", options, chosen: 0 } as const;
  for (const name of ["answer it", "send the answer again, which counts once"])
    await step(name, async () =>
      assert.equal((await device.call(ANSWERS, { path, body })).answers, 1),
    );
  await step("see the answer from the server", async () => {
    assert.equal((await server.user(path.model, path.user).weights()).answers, 1);
    assert.equal((await server.call("GET /v1/usage")).total.answers, 1);
  });
  await step("rank the items", async () => assert.notEqual((await user.rank()).items.length, 0));
  await step("erase the user, which ends the token", async () => {
    await user.erase();
    await assert.rejects(device.call(ANSWERS, { path, body }), { status: 401 });
  });
}

async function run(): Promise<void> {
  const admin = createClient({ ...connection, key: ADMIN_KEY });
  await step("health", () => expectPage("/health", /"status":"ok"/));
  await step("the console", () => expectPage("/", /console\.js/));
  const settings = { name: "Smoke test", pricePer1000: 0 };
  const { id, key } = await step("make a project", () =>
    admin.call("POST /v1/projects", { body: settings }),
  );
  await useProject(key).finally(() =>
    step("delete the project", () =>
      admin.call("DELETE /v1/projects/{project}", { path: { project: id } }),
    ),
  );
}

// `step` has said what failed.
process.exitCode = await run().then(
  () => 0,
  () => 1,
);

// `npm start` on a database that has been used, and the smoke test against it.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv, promisify } from "node:util";
import { afterAll, beforeAll, expect, it } from "vitest";
import { createClient } from "../lib/client/index.ts";
import { freshCopy } from "./console/fresh-copy.ts";

const copy = await freshCopy();
const url = `http://127.0.0.1:${copy.options.env.PORT}`;
const secret = (name) => parseEnv(readFileSync(join(copy.folder, ".dev.vars"), "utf8"))[name];
const callWith = (name) => createClient({ url, key: secret(name) }).call;
const projects = async () => (await callWith("ADMIN_KEY")("GET /v1/projects")).projects;

beforeAll(copy.start, 120_000);
afterAll(copy.remove, 60_000);

it("keeps its project when the key is revoked, and does not bring a deleted example back", async () => {
  const call = callWith("EXAMPLE_KEY");
  await call("DELETE /v1/models/{model}", { path: { model: "content" } });
  const [models, before] = [await call("GET /v1/models"), await projects()];
  const [{ id }] = (await call("GET /v1/keys")).keys;
  await call("POST /v1/keys");
  await call("DELETE /v1/keys/{id}", { path: { id } });

  await copy.stop();
  expect(await copy.start()).toContain("gets a new key");
  expect(await projects()).toEqual(before);
  expect(await callWith("EXAMPLE_KEY")("GET /v1/models")).toEqual(models);
});

it("passes the smoke test, which leaves no project behind and fails with a wrong key", async () => {
  const smoke = (ADMIN_KEY) =>
    promisify(execFile)("npm", ["run", "smoke", "--", url], {
      ...copy.options,
      env: { ...copy.options.env, ADMIN_KEY },
    });
  const before = await projects();
  expect((await smoke(secret("ADMIN_KEY"))).stdout).toMatch(/ok +erase the user/);
  expect(await projects()).toEqual(before);
  await expect(smoke("wrong")).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/FAILED +make a project: .*ADMIN_KEY/),
  });
});

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Validator } from "@seriousme/openapi-schema-validator";
import { build } from "esbuild";
import { generateSource } from "oazapfts";
import { afterAll, expect, it } from "vitest";
import { startService } from "../bench/service.ts";
import { phones } from "../examples/phones.ts";

const service = await startService();
const { origin } = new URL(service.url());
const folder = mkdtempSync(join(tmpdir(), "rather-"));

const readDocument = async () => (await fetch(`${origin}/openapi.json`)).json();
const bearer = (key) => ({ baseUrl: origin, headers: { Authorization: `Bearer ${key}` } });

afterAll(async () => {
  await service.stop();
  rmSync(folder, { recursive: true });
});

it("a public validator accepts the document, and finds all that it refers to", async () => {
  const validator = new Validator();
  expect(await validator.validate(await readDocument())).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  expect(() => validator.resolveRefs()).not.toThrow();
});

it("a generated client completes the question loop", async () => {
  const options = { optimistic: true, argumentStyle: "object" };
  const contents = await generateSource(await readDocument(), options);
  const outfile = join(folder, "client.mjs");
  const stdin = { contents, loader: "ts", resolveDir: "." };
  await build({ stdin, outfile, bundle: true, format: "esm" });
  const api = await import(outfile);

  const who = { model: "phones", user: "ann@example.com" };
  const { key } = await api.createProject(
    { body: { name: "generated" } },
    bearer(service.adminKey),
  );
  await api.putModel({ ...who, modelInput: phones.model }, bearer(key));
  await api.upsertItems({ ...who, body: phones.items }, bearer(key));
  const device = bearer((await api.createToken({ body: who }, bearer(key))).token);

  let step = await api.askQuestion({ ...who, body: {} }, device);
  while (!step.done) {
    const { options } = step.question;
    const chosen = Number(options[1].values.price < options[0].values.price);
    step = await api.answer({ ...who, body: { type: "choice", options, chosen } }, device);
  }
  expect(step.doneBecause).toBe("confident");
  const { items } = await api.rank({ ...who, body: { limit: 1 } }, device);
  const best = phones.items.find(({ id }) => id === items[0].id);
  expect(best.values.price).toBeLessThan(200);
  expect((await api.undo({ ...who, id: step.ids[0] }, device)).answers).toBe(step.answers - 1);
  await expect(api.undo({ ...who, id: "gone" }, device)).rejects.toMatchObject({
    status: 404,
    data: { detail: 'This user has no answer "gone".' },
  });
});

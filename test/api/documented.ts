// Every reply in these tests is checked against the OpenAPI document.
import { env } from "cloudflare:workers";
import { dereference, validate } from "@cfworker/json-schema";
import { expect } from "vitest";
import { app } from "../../functions/app.ts";

const document = await (await app.request("/openapi.json", {}, env)).json();
const BASE = "https://rather.test/";
const lookup = dereference(document, {}, new URL(BASE));

export const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...operation,
    method: method.toUpperCase(),
    path,
    pattern: new RegExp(`^${path.replace(/{\w+}/g, "[^/]+")}$`),
  })),
);

export function resolve(schema) {
  return schema.$ref ? lookup[BASE + schema.$ref] : schema;
}

export function expectFits(value, schema, what) {
  dereference(schema, {}, new URL(BASE));
  const { errors } = validate(value, schema, "2020-12", lookup);
  expect(errors, what).toEqual([]);
}

export async function expectDocumented({ method, url }, { status, headers, body }) {
  const { pathname, searchParams } = new URL(url);
  const operation = operations.find(
    (each) => each.method === method && each.pattern.test(pathname),
  );
  if (!operation) return;
  const what = `${status} from ${operation.operationId}`;
  const response = operation.responses[status] ?? (status >= 400 && operation.responses.default);
  expect(response, what).toBeTruthy();
  const isCutShort =
    status === 200 && (searchParams.get("fields") || headers.has("Preference-Applied"));
  if (body === "" || isCutShort) return;
  expectFits(body, response.content[headers.get("Content-Type").split(";")[0]].schema, what);
}

import { createExecutionContext, waitOnExecutionContext } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect } from "vitest";
import { app } from "../../functions/app.ts";

/** Calls the app and waits for its background work. A string body is sent as it is. */
export async function call(key, method, path, body?, { headers = {}, bindings = {} } = {}) {
  const context = createExecutionContext();
  const request = new Request(`http://rather.test${path}`, {
    method,
    headers: {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(body !== undefined && { "Content-Type": "application/json" }),
      ...headers,
    },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  const response = await app.fetch(request, { ...env, ...bindings }, context);
  await waitOnExecutionContext(context);
  const text = await response.text();
  return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
}

export const ATTRIBUTES = [
  { name: "price", type: "number", better: "lower", range: [100, 900] },
  { name: "screen", type: "number", range: [4, 7] },
  { name: "wifi", type: "boolean", better: "higher" },
  { name: "brand", type: "category", values: ["acme", "zenith"] },
];

export const ITEMS = [
  { id: "a", values: { price: 200, screen: 5, wifi: true, brand: "acme" }, meta: { name: "A" } },
  { id: "b", values: { price: 700, screen: 6.5, wifi: true, brand: "zenith" } },
  { id: "c", values: { price: 150, screen: 4.5, wifi: false, brand: "zenith" } },
  { id: "d", values: { price: 500, screen: 6, wifi: false, brand: "acme" } },
];

export function choice(winner, loser, id?) {
  return { id, type: "choice", options: [winner, loser], chosen: 0 };
}

/** A new project with one model. Paths are taken from the model's; `ok` gives a success's body. */
export async function createShop(model = { attributes: ATTRIBUTES }, items = ITEMS) {
  const { id, key } = (await call(env.ADMIN_KEY, "POST", "/v1/projects", { name: "shop" })).body;
  const send = (method, path, body?, options?) =>
    call(key, method, `/v1/models/m${path}`, body, options);
  const ok = async (method, path, body?, options?) => {
    const reply = await send(method, path, body, options);
    expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(300);
    return reply.body;
  };
  await ok("PUT", "", model);
  await ok("POST", "/items", items);
  return { id, key, send, ok };
}

export async function tableNames() {
  const query =
    "select name from sqlite_master where type = 'table' and sql like 'CREATE TABLE `%'";
  return (await env.DB.prepare(query).all()).results.map(({ name }) => name);
}

/** Every row of every table. */
export async function dumpDatabase() {
  const statements = (await tableNames()).map((name) => env.DB.prepare(`select * from ${name}`));
  return (await env.DB.batch(statements)).map(({ results }) => results);
}

export function expectProblem(reply, status, field?) {
  expect(reply.body).toMatchObject({ type: "about:blank", status, detail: expect.any(String) });
  expect(reply.status).toBe(status);
  expect(reply.headers.get("Content-Type")).toBe("application/problem+json");
  expect(reply.body.field).toBe(field);
}

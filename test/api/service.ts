import { createExecutionContext, waitOnExecutionContext } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, onTestFinished, vi } from "vitest";
import worker from "../../functions/index.ts";
import { bind, deployment } from "./databases.ts";
import { expectDocumented } from "./documented.ts";

/** Gives the app's response, once its background work is done. */
export async function serve(request, bindings = {}) {
  const context = createExecutionContext();
  const response = await worker.fetch(request, { ...env, ...deployment, ...bindings }, context);
  bindings.onReply?.();
  await waitOnExecutionContext(context);
  return response;
}

/** A string body is sent as it is. */
export async function call(key, method, path, body?, { headers = {}, bindings = {} } = {}) {
  const request = new Request(`http://rather.test${path}`, {
    method,
    headers: {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(body !== undefined && { "Content-Type": "application/json" }),
      ...headers,
    },
    body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
  });
  const response = await serve(request, bindings);
  const text = await response.text();
  const isJson = response.headers.get("Content-Type")?.includes("json") && text !== "";
  const reply = {
    status: response.status,
    headers: response.headers,
    body: isJson ? JSON.parse(text) : text,
  };
  await expectDocumented(request, reply);
  return reply;
}

export function admin(method, path, body?, options?) {
  return call(env.ADMIN_KEY, method, `/v1${path}`, body, options);
}

/** Binds more databases, and spreads the users over them. */
export async function spreadOver(count) {
  bind(count);
  while (true) {
    const { status, body } = await admin("POST", "/databases");
    expect(status, JSON.stringify(body)).toBe(200);
    if (body.done) return;
  }
}

export function runUpkeep() {
  return worker.scheduled(
    { cron: "*/5 * * * *", scheduledTime: Date.now() },
    { ...env, ...deployment },
  );
}

/** Keeps a level of the log quiet for one test. Gives what reads its lines so far. */
export function watchLog(level) {
  const spy = vi.spyOn(console, level).mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.map(([line]) => JSON.parse(line));
}

export const CSV = { headers: { "Content-Type": "text/csv" } };

export const ATTRIBUTES = [
  { name: "price", type: "number", better: "lower", range: [100, 900] },
  { name: "screen", type: "number", range: [4, 7] },
  { name: "wifi", type: "boolean", better: "higher" },
  { name: "brand", type: "category", values: ["acme", "zenith"] },
];

/** The paper's own form: max-margin, and a score that is a weighted sum. */
export const LINEAR = linear({ attributes: ATTRIBUTES, learner: "max-margin" });

export function linear(model) {
  const straight = (each) => (each.type === "number" ? { ...each, shape: "line" } : each);
  return { ...model, attributes: model.attributes.map(straight), appeal: false };
}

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
  const { id, key } = (await admin("POST", "/projects", { name: "shop", rateLimit: 1e6 })).body;
  const send = (method, path, body?, options?) =>
    call(key, method, `/v1/models/m${path}`, body, options);
  const ok = async (method, path, body?, options?) => {
    const reply = await send(method, path, body, options);
    expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(300);
    return reply.body;
  };
  await ok("PUT", "", model);
  await ok("POST", "/items", items);
  const token = async (user, fields = {}) => {
    const reply = await call(key, "POST", "/v1/tokens", { model: "m", user, ...fields });
    expect(reply.status, JSON.stringify(reply.body)).toBe(201);
    return reply.body.token;
  };
  const billed = async () => (await call(key, "GET", "/v1/usage")).body.total.answers;
  return { id, key, send, ok, token, billed };
}

export function expectProblem(reply, status, field?) {
  expect(reply.body).toMatchObject({ type: "about:blank", status, detail: expect.any(String) });
  expect(reply.status).toBe(status);
  expect(reply.headers.get("Content-Type")).toBe("application/problem+json");
  expect(reply.body.field).toBe(field);
}

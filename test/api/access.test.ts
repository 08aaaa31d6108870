// The routes come from the app itself, so a new one is covered without being listed.
import { env } from "cloudflare:workers";
import { afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { app } from "../../functions/app.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import { dumpAll, startAfresh } from "./databases.ts";
import { operations } from "./documented.ts";
import { ATTRIBUTES, CSV, call, choice, createShop, expectProblem, spreadOver } from "./service.ts";

const PUBLIC = ["/health", "/openapi.json"];
const routes = [...new Set(app.routes.map(({ method, path }) => `${method} ${path}`))]
  .map((route) => route.split(" "))
  .filter(([method, path]) => method !== "ALL" && !PUBLIC.includes(path));

const isAdmins = (path) => /^\/v1\/(projects|billing|databases)/.test(path);
const isUsers = (path) =>
  path.startsWith("/v1/models/:model/users/:user") && !path.endsWith("/merge");

function fill(path, project, user = "u") {
  return path
    .replace(":project", project)
    .replace(":model", "m")
    .replace(":user", user)
    .replace(/:id|:layout/, "a");
}

/** Good enough to be acted on, so that only the credential can be the reason for a refusal. */
function bodyFor(method, path) {
  if (method === "GET") return undefined;
  if (path.endsWith("/items")) return method === "PATCH" ? { delete: ["a"] } : [];
  if (path.endsWith("/answers")) return choice("c", "a");
  if (path.endsWith("/merge")) return { from: "other" };
  if (path.endsWith("/render")) return { layout: "a" };
  return path === "/v1/tokens" ? { model: "m", user: "u" } : {};
}

function withClaims(token, changes) {
  const [header, claims, signature] = token.split(".");
  const changed = { ...JSON.parse(Buffer.from(claims, "base64url")), ...changes };
  return [header, Buffer.from(JSON.stringify(changed)).toString("base64url"), signature].join(".");
}

/** Each has been used while it was good, so that the isolate remembers it as good. */
async function spoil(shop) {
  const use = async (bearer) => {
    expect((await call(bearer, "GET", "/v1/models/m/users/u/weights")).status).toBe(200);
    return bearer;
  };
  const { id, key } = (await call(shop.key, "POST", "/v1/keys")).body;
  const issue = async () =>
    use((await call(key, "POST", "/v1/tokens", { model: "m", user: "u" })).body.token);
  const [revokedKey, revokedToken] = [await use(key), await issue()];
  await call(shop.key, "DELETE", `/v1/keys/${id}`);
  return { revokedKey, revokedToken };
}

afterEach(() => vi.useRealTimers());

it("finds the routes, and each is documented with its credentials", () => {
  expect(routes.length).toBeGreaterThan(40);
  for (const [method, path] of routes) {
    const documented = operations.find(
      (each) => each.method === method && each.path === path.replace(/:(\w+)/g, "{$1}"),
    );
    const schemes = isUsers(path) ? ["projectKey", "deviceToken"] : ["projectKey"];
    expect(documented.security.flatMap(Object.keys)).toEqual(
      isAdmins(path) ? ["adminKey"] : schemes,
    );
  }
});

describe.each([1, 3])("on %i databases", (count) => {
  let [shop, stranger, tokens] = [];

  beforeAll(async () => {
    await startAfresh();
    await spreadOver(count);
    shop = await createShop();
    stranger = await createShop();
    await stranger.ok("DELETE", "");
    await call(shop.key, "PUT", "/v1/models/second", { attributes: ATTRIBUTES });
    const erased = await shop.token("u");
    await shop.ok("DELETE", "/users/u");
    await shop.ok("POST", "/users/u/answers", choice("a", "b", "a"));
    const [own, other] = [await shop.token("u"), await shop.token("other")];
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 8000 });
    const expired = await shop.token("u", { expiresIn: 5 });
    expect((await call(expired, "GET", "/v1/models/m/users/u")).status).toBe(200);
    vi.useRealTimers();
    tokens = {
      own,
      other,
      erased,
      expired,
      otherModel: await shop.token("u", { model: "second" }),
    };
  });

  it.each(routes)("%s %s refuses every wrong credential, warm and cold", async (method, path) => {
    const send = (bearer) => call(bearer, method, fill(path, shop.id), bodyFor(method, path));
    const { revokedKey, revokedToken } = await spoil(shop);
    const outOfReach = isAdmins(path) ? 401 : 403;
    const unsigned = `${btoa('{"alg":"none"}').replaceAll("=", "")}.${tokens.own.split(".")[1]}.`;
    const refusals = [
      [undefined, 401],
      [`${shop.key}x`, 401],
      [isAdmins(path) ? shop.key : env.ADMIN_KEY, 401],
      [revokedToken, isUsers(path) ? 401 : outOfReach],
      [revokedKey, 401],
      [tokens.expired, 401],
      [tokens.erased, isUsers(path) ? 401 : outOfReach],
      [withClaims(tokens.other, { sub: "u" }), 401],
      [withClaims(tokens.expired, { exp: 2 ** 32 }), 401],
      [`${tokens.own.slice(0, -1)}${tokens.own.endsWith("A") ? "E" : "A"}`, 401],
      [unsigned, 401],
      [tokens.other, outOfReach],
      [tokens.otherModel, outOfReach],
      ...(isUsers(path) ? [] : [[tokens.own, outOfReach]]),
    ];
    const before = await dumpAll();
    for (let round = 0; round < 2; round++) {
      for (const [index, [bearer, status]] of refusals.entries()) {
        const reply = await send(bearer);
        expect(reply.status, `credential ${index}`).toBe(status);
        expect(reply.headers.get("WWW-Authenticate")).toBe(status === 401 ? "Bearer" : null);
      }
      forgetAll();
    }
    expect(await dumpAll()).toEqual(before);
  });

  it.each(routes)(
    "%s %s shows and changes nothing for another project's key",
    async (method, path) => {
      const ofShop = async () =>
        JSON.stringify([
          await shop.ok("GET", "/users/u/export"),
          await shop.ok("GET", "/items"),
          await shop.ok("GET", ""),
          (await call(shop.key, "GET", "/v1/keys")).body,
        ]);
      const before = await ofShop();
      const [{ id }] = (await call(shop.key, "GET", "/v1/keys")).body.keys;
      const target = fill(path.replace("/keys/:id", `/keys/${id}`), shop.id);
      const reply = await call(
        stranger.key,
        method,
        target,
        bodyFor(method, path),
        path.endsWith(":model/answers") ? CSV : {},
      );
      if (isAdmins(path)) expectProblem(reply, 401);
      // PUT on a model is about the caller's own, and so gets as far as its body.
      else if (/:model|:id|tokens/.test(path))
        expect(reply.status).toBe(target === "/v1/models/m" && method === "PUT" ? 422 : 404);
      expect(JSON.stringify(reply.body)).not.toMatch(new RegExp(`${shop.id}|"m"\\W+version|acme`));
      expect(await ofShop()).toBe(before);
    },
  );

  it.each(routes.filter(([, path]) => isUsers(path)))(
    "%s %s takes the user's token",
    async (method, path) => {
      const user = `${method}${path}`.replace(/\W/g, "");
      await shop.ok("POST", `/users/${user}/answers`, choice("a", "b", "a"));
      const reply = await call(
        await shop.token(user),
        method,
        fill(path, shop.id, user),
        bodyFor(method, path),
      );
      if (path.endsWith("/render")) expect(reply.body.detail).toContain("no layout");
      else expect(reply.status).toBeLessThan(300);
    },
  );
});

it.each([undefined, "", "change-me"])("serves nothing while ADMIN_KEY is %j", async (ADMIN_KEY) => {
  const shop = await createShop();
  for (const [method, path] of [...routes, ["GET", "/health"]]) {
    const options = { bindings: { ADMIN_KEY } };
    const reply = await call(
      ADMIN_KEY || shop.key,
      method,
      fill(path, shop.id),
      undefined,
      options,
    );
    expectProblem(reply, 503);
    expect(reply.body.detail).toContain("ADMIN_KEY");
  }
});

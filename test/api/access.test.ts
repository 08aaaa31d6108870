import { env } from "cloudflare:workers";
import { describe, expect, it } from "vitest";
import { app } from "../../functions/app.ts";
import { call, choice, createShop, dumpDatabase, expectProblem } from "./service.ts";

const routes = [
  ...new Set(
    app.routes
      .filter(({ path }) => path.startsWith("/v1"))
      .map(({ method, path }) => `${method} ${path}`),
  ),
].map((route) => route.split(" "));

function fill(path, project) {
  return path
    .replace(":project", project)
    .replace(":model", "m")
    .replace(":user", "u")
    .replace(/:id|:layout/, "a");
}

describe("every route", () => {
  it("is found", () => expect(routes.length).toBeGreaterThan(20));

  it.each(routes)(
    "%s %s refuses a missing key, a wrong key and the other kind of key",
    async (method, path) => {
      const shop = await createShop();
      await shop.ok("POST", "/users/u/answers", choice("a", "b", "a"));
      const before = await dumpDatabase();
      const otherKind = path.startsWith("/v1/projects") ? shop.key : env.ADMIN_KEY;
      for (const key of [undefined, `${shop.key}x`, otherKind]) {
        const reply = await call(
          key,
          method,
          fill(path, shop.id),
          method === "GET" ? undefined : "{",
        );
        expectProblem(reply, 401);
        expect(reply.headers.get("WWW-Authenticate")).toBe("Bearer");
      }
      expect(await dumpDatabase()).toEqual(before);
    },
  );

  it.each([undefined, "", "change-me"])(
    "refuses to serve while ADMIN_KEY is %j",
    async (ADMIN_KEY) => {
      const shop = await createShop();
      for (const [method, path] of [...routes, ["GET", "/health"]]) {
        const reply = await call(ADMIN_KEY || shop.key, method, fill(path, shop.id), undefined, {
          bindings: { ADMIN_KEY },
        });
        expectProblem(reply, 503);
        expect(reply.body.detail).toContain("ADMIN_KEY");
      }
    },
  );

  it("is in the OpenAPI document", async () => {
    const { paths } = (await call(undefined, "GET", "/openapi.json")).body;
    for (const [method, path] of routes) {
      expect(paths[path.replace(/:(\w+)/g, "{$1}")][method.toLowerCase()].security).toHaveLength(1);
    }
  });
});

describe("projects", () => {
  it("store only a hash of the key", async () => {
    const { id, key } = await createShop();
    const stored = JSON.stringify(await dumpDatabase());
    expect(stored).toContain(id);
    expect(stored).not.toContain(key);
    expect((await call(env.ADMIN_KEY, "GET", `/v1/projects/${id}`)).body).toEqual({
      id,
      name: "shop",
      createdAt: expect.any(String),
    });
  });

  it("are listed in pages", async () => {
    const ids = [(await createShop()).id, (await createShop()).id];
    const first = (await call(env.ADMIN_KEY, "GET", "/v1/projects?limit=1")).body;
    const rest = (await call(env.ADMIN_KEY, "GET", `/v1/projects?cursor=${first.next}`)).body;
    expect(first.projects).toHaveLength(1);
    expect([...first.projects, ...rest.projects].map(({ id }) => id)).toEqual(
      expect.arrayContaining(ids),
    );
  });

  it("do not see each other's models, items or users", async () => {
    const [one, other] = [await createShop(), await createShop(undefined, [])];
    await one.ok("POST", "/users/u/answers", choice("b", "a"));
    expect((await other.ok("GET", "/users/u/weights")).answers).toBe(0);
    expect((await other.ok("POST", "/users/u/rank")).items).toEqual([]);
    await other.ok("DELETE", "");
    expectProblem(await other.send("GET", "/users/u/weights"), 404);
    expect((await one.ok("GET", "/users/u/weights")).answers).toBe(1);
  });

  it("take all their rows with them, and their key stops working on a warm isolate", async () => {
    const before = await dumpDatabase();
    const shop = await createShop({ attributes: [{ name: "x", type: "number" }] }, [
      { id: "a", values: { x: 1 } },
      { id: "b", values: { x: 2 } },
    ]);
    await shop.ok("POST", "/users/u/answers", choice("b", "a"));
    expect((await call(env.ADMIN_KEY, "DELETE", `/v1/projects/${shop.id}`)).status).toBe(204);
    expectProblem(await shop.send("POST", "/users/u/answers", choice("a", "b")), 401);
    expectProblem(await call(env.ADMIN_KEY, "GET", `/v1/projects/${shop.id}`), 404);
    expect(await dumpDatabase()).toEqual(before);
  });

  it("cannot write with a key that was removed while the isolate remembered it", async () => {
    const shop = await createShop();
    await shop.ok("POST", "/users/u/answers", choice("b", "a"));
    await env.DB.prepare("delete from keys where project_id = ?").bind(shop.id).run();
    const before = await dumpDatabase();
    expectProblem(await shop.send("POST", "/users/u/answers", choice("a", "b")), 401);
    expect(await dumpDatabase()).toEqual(before);
  });
});

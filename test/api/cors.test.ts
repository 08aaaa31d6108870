import { expect, it } from "vitest";
import { call, createShop } from "./service.ts";

const USER = "/v1/models/m/users/u";

it("a browser on any origin may call, and read the headers and the problems", async () => {
  const headers = { Origin: "https://app.example" };
  const preflight = await call(undefined, "OPTIONS", `${USER}/answers`, undefined, {
    headers: {
      ...headers,
      "Access-Control-Request-Method": "POST",
      "Access-Control-Request-Headers": "authorization,rather-bookmark",
    },
  });
  expect(preflight.status).toBe(204);
  expect(preflight.headers.get("Access-Control-Allow-Headers")).toBe(
    "authorization,rather-bookmark",
  );
  const shop = await createShop();
  const { headers: first } = await shop.send("GET", "/users/u/weights");
  const unchanged = { ...headers, "If-None-Match": first.get("ETag") };
  for (const [key, sent, status] of [
    [shop.key, headers, 200],
    [shop.key, unchanged, 304],
    ["wrong", headers, 401],
  ]) {
    const reply = await call(key, "GET", `${USER}/weights`, undefined, { headers: sent });
    expect(reply.status).toBe(status);
    expect(reply.headers.get("Access-Control-Allow-Origin")).toBe("*");
    expect(reply.headers.get("Access-Control-Expose-Headers")).toMatch(
      /Rather-Bookmark.*ETag.*Retry-After/,
    );
    expect(reply.headers.get("Access-Control-Allow-Credentials")).toBeNull();
  }
});

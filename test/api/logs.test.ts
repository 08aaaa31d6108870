import { describe, expect, it } from "vitest";
import { intercept } from "./databases.ts";
import { call, choice, createShop, expectProblem, watchLog } from "./service.ts";

describe("logs", () => {
  it("have a line for each request, with its id and nothing of the user's", async () => {
    const shop = await createShop();
    const token = await shop.token("private-user");
    const lines = watchLog("log");
    const path = "/v1/models/m/users/private-user/answers";
    const { headers } = await call(token, "POST", path, choice("a", "b", "private-answer"), {
      bindings: { LOG: undefined },
    });
    expect(lines()).toEqual([
      {
        level: "info",
        requestId: headers.get("X-Request-Id"),
        project: shop.id,
        method: "POST",
        route: "/v1/models/:model/users/:user/answers",
        status: 200,
        milliseconds: expect.any(Number),
        d1: { trips: expect.any(Number), rowsRead: expect.any(Number), rowsWritten: 6 },
      },
    ]);
    expect(headers.get("Server-Timing")).toMatch(/^d1;dur=[\d.]+, total;dur=[\d.]+$/);
  });

  it("keep a failed query's values out of the log, and its error out of the reply", async () => {
    const shop = await createShop();
    const lines = watchLog("error");
    const broken = intercept((values, run) =>
      values.includes("private-item") ? Promise.reject(new Error("D1_ERROR: disk")) : run(),
    );
    const reply = await shop.send("GET", "/items/private-item", undefined, broken);
    expectProblem(reply, 500);
    expect(reply.body.detail).not.toContain("D1");
    expect(lines()).toMatchObject([
      { requestId: reply.headers.get("X-Request-Id"), error: "Error: D1_ERROR: disk" },
    ]);
    expect(JSON.stringify(lines())).not.toContain("private-item");
  });
});

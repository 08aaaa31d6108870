import { afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { DAY } from "../../lib/limits.ts";
import { startAfresh } from "./databases.ts";
import { connect, switchedNetwork } from "./device.ts";
import { admin, call, choice, createShop, expectProblem, spreadOver } from "./service.ts";

const SKIP = { type: "skip", options: ["a", "b"] };

afterEach(() => vi.useRealTimers());

async function createAllowing(dailyAllowance?) {
  const shop = await createShop();
  await admin("PATCH", `/projects/${shop.id}`, { dailyAllowance });
  const send = async (body, user = "u") =>
    call(await shop.token(user), "POST", `/v1/models/m/users/${user}/answers`, body);
  return { ...shop, send };
}

describe.each([1, 3])("the daily allowance, on %i databases,", (count) => {
  beforeAll(() => spreadOver(count));

  it("is 1,000 by default, and stops only new answers from that user's tokens", async () => {
    const { send, ok, billed } = await createAllowing();
    expect((await send(Array(999).fill(SKIP))).status).toBe(200);
    expectProblem(await send([SKIP, SKIP]), 429);
    expect((await send(choice("a", "b", "last"))).status).toBe(200);
    const refusal = await send(SKIP);
    expectProblem(refusal, 429);
    expect(refusal.body.detail).toContain("dailyAllowance");
    expect(await billed()).toBe(1000);
    expect((await send(choice("a", "b", "last"))).status).toBe(200);
    expect((await send(SKIP, "other")).status).toBe(200);
    await ok("POST", "/users/u/answers", SKIP);
    expectProblem(await send(SKIP), 429);
  });

  it("outlasts undos, erasures and a merge, and starts again in the next UTC day", async () => {
    const { send, ok, id } = await createAllowing(3);
    vi.useFakeTimers({ toFake: ["Date"], now: Math.ceil(Date.now() / DAY) * DAY - 90_000 });
    await ok("POST", "/users/u/answers", Array(5).fill(SKIP));
    for (const [method, path, body] of [
      ["DELETE", "/users/u"],
      ["POST", "/users/v/merge", { from: "u" }],
      ["DELETE", "/users/u/answers/x"],
    ]) {
      expect((await send(choice("a", "b", "x"))).status).toBe(200);
      await ok(method, path, body);
    }
    const refusal = await send(SKIP);
    expect([refusal.body.retryAfter, refusal.headers.get("Retry-After")]).toEqual([90, "90"]);
    vi.advanceTimersByTime(90_000);
    expect((await send([SKIP, SKIP, SKIP])).status).toBe(200);
    expectProblem(await send(SKIP), 429);
    await admin("PATCH", `/projects/${id}`, { dailyAllowance: null });
    expect((await send(SKIP)).status).toBe(200);
  });

  it("is not passed by answers that race", async () => {
    const { send, billed } = await createAllowing(5);
    await Promise.all(Array.from({ length: 12 }, () => send(SKIP)));
    expect(await billed()).toBe(5);
  });
});

it("the allowance moves with its user, erased or not, to a new database", async () => {
  await startAfresh();
  const { send, ok } = await createAllowing(1);
  const users = [..."uvwxyz0123"];
  for (const user of users) await send(SKIP, user);
  for (const user of users.slice(5)) await ok("DELETE", `/users/${user}`);
  await spreadOver(3);
  for (const user of users) expectProblem(await send(SKIP, user), 429);
});

it("a client delivers as much of its queue as is allowed, and keeps the rest", async () => {
  const [{ token, billed }, network] = [await createAllowing(3), switchedNetwork()];
  const user = connect({ fetch: network.fetch, token: () => token("u") }).user("m", "u");
  network.isUp = false;
  for (const _ of Array(5)) await user.answer(choice("a", "b"));
  network.isUp = true;
  await expect(user.flush()).rejects.toMatchObject({ status: 429 });
  expect([await billed(), (await user.pending()).length]).toEqual([3, 2]);
});

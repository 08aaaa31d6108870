// A client that knows of no erasure: one with a key, or a device that has had no reply yet.
import { describe, expect, it } from "vitest";
import { connect, direct, idsOf, offline, switchedNetwork } from "./device.ts";
import { choice, createShop } from "./service.ts";

describe.each(["key", "token"])("a client with a %s", (kind) => {
  const open = (shop, fetch) =>
    connect({
      fetch,
      ...(kind === "key" ? { key: shop.key } : { token: () => shop.token("u") }),
    }).user("m", "u");

  it("delivers what was said after an erasure, and nothing from before it", async () => {
    const [shop, network] = [await createShop(), switchedNetwork()];
    const user = open(shop, network.fetch);
    network.isUp = false;
    await user.answer(choice("a", "b", "before"));
    await shop.ok("DELETE", "/users/u");
    await scheduler.wait(2);
    await user.answer(choice("c", "b", "after"));
    network.isUp = true;
    await user.flush();
    expect(await idsOf(shop)).toEqual(["after"]);
    expect(await user.refused()).toMatchObject([
      { action: { answer: { id: "before" } }, error: { problem: { erased: true } } },
    ]);
  });

  it("does not bring a user back by retrying an answer whose reply was lost", async () => {
    const shop = await createShop();
    let isFirst = true;
    const user = open(shop, async (...all) => {
      const response = await direct(...all);
      if (!isFirst) return response;
      isFirst = false;
      await shop.ok("DELETE", "/users/u");
      return offline();
    });
    await expect(user.answer(choice("a", "b"))).rejects.toMatchObject({
      problem: { erased: true },
    });
    expect(await idsOf(shop)).toEqual([]);
  });
});

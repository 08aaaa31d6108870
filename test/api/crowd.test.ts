// A population with more appeals than an answer's reply carries, or than one fit can reach.
import { env } from "cloudflare:workers";
import { expect, it, vi } from "vitest";
import { fitPopulation } from "../../lib/learn/population/refit.ts";
import { readModel } from "../../lib/store/catalog/stored-model.ts";
import { Cluster } from "../../lib/store/shards/cluster.ts";
import { historiesOf } from "../../lib/store/users/samples.ts";
import { connect, switchedNetwork } from "./device.ts";
import { createShop } from "./service.ts";

const attributes = [
  { name: "size", type: "number" },
  { name: "maker", type: "category" },
];
const items = Array.from({ length: 1200 }, (_, k) => ({
  id: `i${k}`,
  values: { size: k % 13, maker: k % 50 === 0 ? null : `maker${k % 5}` },
}));
const USERS = 24;
const EACH = items.length / USERS;

/** Each user answers about items of their own, so only a fit that hears them all knows every item. */
async function openCrowded() {
  const shop = await createShop({ attributes }, items);
  for (let user = 0; user < USERS; user++) {
    const swipes = items.slice(user * EACH, (user + 1) * EACH).map(({ id, values }) => ({
      type: values.maker === "maker1" ? "like" : "dislike",
      item: id,
    }));
    await shop.ok("POST", `/users/u${user}/answers`, swipes);
  }
  return shop;
}

it("a device gets the service's scores, and downloads the crowd's only when it lacks them", async () => {
  const [shop, network] = [await openCrowded(), switchedNetwork()];
  await shop.ok("POST", "/population");
  const fetch = vi.fn(network.fetch);
  const user = connect({ key: shop.key, fetch, retries: 0 }).user("m", "new");
  /** Gives how many requests it took. */
  const expectSame = async () => {
    const served = await shop.ok("POST", "/users/new/rank", { items: ["i7", "i8", "i9", "i11"] });
    fetch.mockClear();
    const scores = new Map((await user.rankOnDevice(items)).map(({ id, score }) => [id, score]));
    for (const { id, score } of served.items) expect(scores.get(id)).toBeCloseTo(score, 9);
    return fetch.mock.calls.length;
  };
  expect(await user.answer({ type: "like", item: "i7" })).toMatchObject({ partial: true });
  expect(await expectSame()).toBe(1);
  const { ids } = await user.answer({ type: "dislike", item: "i8" });
  expect(await expectSame()).toBe(0);
  expect(Object.keys((await user.weights()).appeal)).toHaveLength(items.length);
  await user.answer({ type: "like", item: "i9" });
  expect(await expectSame()).toBe(0);

  // The device has this user's own score for that item, and not the crowd's.
  await user.undo(ids[0]);
  expect(await expectSame()).toBe(1);

  await shop.ok("POST", "/users/other/answers", { type: "like", item: "i11" });
  await shop.ok("POST", "/population");
  await user.answer({ type: "like", item: "i12" });
  expect(await expectSame()).toBe(1);

  await user.answer({ type: "dislike", item: "i13" });
  network.isUp = false;
  await expectSame();
});

it("a fit that cannot reach every user goes on where the last one stopped", async () => {
  const shop = await openCrowded();
  const select = env.DB.prepare("select uid from models where project_id = ?");
  const uid = await select.bind(shop.id).first("uid");
  const [{ ownModel }] = await readModel(new Cluster(env), { uid });
  // Answers this wide come one user to a round trip, so a fit reaches a little over half of the users.
  const [attributeCount, trips] = [10_000, 0.75 * USERS];
  const read = (...from) => historiesOf(new Cluster(env), uid, attributeCount, trips)(...from);
  const known = ({ crowds }) => crowds.find(({ name }) => name === "").labels.length;
  const first = await fitPopulation(ownModel, read);
  expect(known(first)).toBeLessThan(items.length);
  const second = await fitPopulation(ownModel, read, first);
  expect(known(second)).toBe(items.length);
  expect(second.resumeAt).not.toBe(first.resumeAt);
});

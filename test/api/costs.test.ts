import { env } from "cloudflare:workers";
import { beforeAll, describe, expect, it } from "vitest";
import { forgetAll } from "../../lib/store/cache.ts";
import { measure, tableNames } from "./databases.ts";
import { call, choice, createShop, ITEMS, spreadOver } from "./service.ts";

const LAYOUT = {
  screen: { width: 10, height: 10 },
  root: {
    id: "only",
    options: [
      { id: "o", width: 1, height: 1, values: { price: 1, screen: 5, wifi: true, brand: "acme" } },
    ],
  },
};
const MOVE = { type: "slider", attribute: "price", to: 80 };

// An answer writes its row and that row's index, its user with their cached state, and the meter.
const HOT = [
  ["POST", "answers", choice("c", "a", "x"), { trips: 1, cacheWrites: 0, written: 4 }],
  ["POST", "answers", choice("c", "a", "x"), { trips: 1, cacheWrites: 0, written: 0 }],
  ["POST", "answers", Array(10).fill(choice("d", "a")), { trips: 1, cacheWrites: 0, written: 22 }],
  ["DELETE", "answers/x", undefined, { trips: 1, cacheWrites: 1, written: 3 }],
  ["POST", "answers", MOVE, { trips: 2, cacheWrites: 0, written: 4 }],
  ...[
    ["GET", "weights"],
    ["POST", "rank"],
    ["POST", "question"],
    ["GET", "sliders"],
    ["POST", "solve"],
    ["POST", "render", { layout: "l" }],
  ].map(([method, stage, body]) => [method, stage, body, { trips: 1, cacheWrites: 0, written: 0 }]),
];

describe.each([1, 3])("on %i databases", (count) => {
  beforeAll(() => spreadOver(count));

  it.each(["key", "token"])(
    "each hot route has its round trips and rows, with a %s",
    async (kind) => {
      const shop = await createShop();
      await shop.ok("PUT", "/layouts/l", LAYOUT);
      for (const user of ["u", "x", "y"]) {
        const bearer = kind === "key" ? shop.key : await shop.token(user);
        const cost = (method, stage, body) =>
          measure(async (options) => {
            const reply = await call(
              bearer,
              method,
              `/v1/models/m/users/${user}/${stage}`,
              body,
              options,
            );
            expect(reply.status).toBe(200);
          });
        forgetAll();
        // A new user's row has two indexes.
        expect(await cost("POST", "answers", choice("b", "a"))).toMatchObject({
          trips: 2,
          cacheWrites: 0,
          written: 6,
        });
        await cost("POST", "render", { layout: "l" });
        for (const [method, stage, body, expected] of HOT)
          expect(await cost(method, stage, body), `${method} ${stage}`).toMatchObject(expected);
        forgetAll();
        expect(await cost("GET", "weights")).toMatchObject({
          trips: 2,
          cacheWrites: 0,
          written: 0,
        });
      }
    },
  );

  it("a refusal after the user is read is not tried again", async () => {
    const { ok, send } = await createShop();
    await ok("GET", "/users/u");
    const cost = await measure(async (options) => {
      const reply = await send("POST", "/users/u/rank", { where: { nothing: 1 } }, options);
      expect(reply.status).toBe(422);
    });
    expect(cost.trips).toBe(1);
  });

  it("reads neither the log for cached weights, nor known answers, nor other users' rows", async () => {
    const shop = await createShop();
    const read = async (method, path, body?) =>
      (await measure((options) => shop.ok(method, path, body, options))).read;
    await shop.ok("POST", "/users/busy/answers", Array(300).fill(choice("b", "a")));
    expect(await read("POST", "/users/busy/answers", choice("c", "a"))).toBeLessThan(60);
    expect(await read("POST", "/users/u/answers", choice("b", "a"))).toBeLessThan(60);
    await shop.ok("POST", "/users/long/answers", choice("b", "a", "x"));
    for (const _ of [1, 2, 3, 4, 5, 6])
      await shop.ok("POST", "/users/long/answers", Array(1000).fill(choice("b", "a")));
    // An undo reads again the 1,000 answers that learning uses, a few times over, and no others.
    expect(await read("DELETE", "/users/long/answers/x")).toBeLessThan(5000);
    forgetAll();
    await shop.ok("GET", "/users/u/weights");
    expect(await read("GET", "/users/busy/weights")).toBeLessThan(15);
  });
});

it("keeps its tables of small rows WITHOUT ROWID", async () => {
  const names = await tableNames();
  expect(names).toContain("answers");
  const paged = ["item_pages", "staged_pages", "populations", "reports"];
  for (const name of names.filter((each) => !paged.includes(each)))
    await expect(env.DB.prepare(`select rowid from ${name}`).all()).rejects.toThrow("rowid");
});

it("reads few rows for a short page of a long listing", async () => {
  const items = Array.from({ length: 1000 }, (_, id) => ({ ...ITEMS[0], id: `i${id}` }));
  const { ok } = await createShop(undefined, items);
  await ok("POST", "/users/u/answers", Array(1000).fill(choice("i0", "i1")));
  for (const path of [
    "/items?cursor=i5&",
    "/answers?cursor=500:u&",
    "/users/u/answers?cursor=500&",
  ]) {
    const { read } = await measure((options) => ok("GET", `${path}limit=10`, undefined, options));
    expect(read, path).toBeLessThan(300);
  }
});

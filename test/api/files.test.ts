import { beforeAll, describe, expect, it } from "vitest";
import { dumpAll, startAfresh } from "./databases.ts";
import { admin, CSV, call, createShop, expectProblem, spreadOver } from "./service.ts";

const LAPTOPS =
  "sep=;\nName;Price;RAM (GB);Brand;Link\nCafé;1.249,50 €;8;Nord;http://a.example\nAir;899,00 €;16;Sud;http://b.example\nMax;;512MB;Nord;http://c.example\n";

async function setUp() {
  const shop = await createShop();
  const post = (path, text, options = CSV) =>
    call(shop.key, "POST", `/v1/models/new${path}`, text, options);
  return { ...shop, post, get: (path) => call(shop.key, "GET", `/v1/models/new${path}`) };
}

describe("a catalog", () => {
  it("is reported on by a dry run, which stores nothing and needs no model", async () => {
    const { post } = await setUp();
    const before = (await dumpAll()).map(({ models, items }) => [models, items]);
    const { body } = await post("/items?dryRun=true", LAPTOPS);
    expect(body.attributes).toMatchObject([
      { name: "price", type: "number", range: [899, 1249.5] },
      { name: "ram", type: "number", unit: "GB", range: [0.512, 16] },
      { name: "brand", type: "category", values: ["Nord", "Sud"] },
    ]);
    expect(body).toMatchObject({
      rows: 3,
      created: 0,
      problems: [{ severity: "gap", column: "Price" }],
    });
    expect(body.sample[0]).toMatchObject({ id: "Café", meta: { link: "http://a.example" } });
    expect((await dumpAll()).map(({ models, items }) => [models, items])).toEqual(before);
    expect((await post("/items", LAPTOPS)).body.detail).toContain("createModel");
  });

  it("goes from a file to a ranking, where a gap neither wins nor takes a default", async () => {
    const { key, post, get } = await setUp();
    expect((await post("/items?createModel=true", LAPTOPS)).body).toMatchObject({
      created: 3,
      total: 3,
    });
    const utf16 = new Uint8Array(
      Buffer.from(`\ufeff${LAPTOPS.slice(6).replaceAll(";", "\t")}`, "utf16le"),
    );
    expect((await post("/items", utf16)).body).toMatchObject({ created: 0, updated: 3 });
    const price = { name: "price", type: "number", better: "lower", default: 1 };
    await call(key, "PUT", "/v1/models/new", { attributes: [price] });
    const { items } = (await post("/users/u/rank", {}, {})).body;
    expect(items.map(({ id, missing }) => [id, missing])).toEqual([
      ["Air", undefined],
      ["Max", ["price"]],
      ["Café", undefined],
    ]);
    expect((await get("/items/Max")).body).toMatchObject({
      missing: ["price"],
      values: { ram: 0.512 },
    });
  });

  it("with a gap still sets the scale of a number that has no range", async () => {
    const { ok } = await createShop(
      { attributes: [{ name: "x", type: "number", better: "higher" }] },
      [],
    );
    await ok("POST", "/items", "id,x\na,\nb,1000\nc,3000", CSV);
    expect((await ok("GET", "/users/u/weights")).weights.x).toBeCloseTo(1 / 2000, 9);
  });

  it("in UTF-8 with one accent is not taken for Latin-1", async () => {
    const { post } = await setUp();
    const text = "name;price\nCafé;1\nthe best one;2\nand the other one;3\nthis is the thing;4";
    expect((await post("/items?dryRun=true", text)).body.sample[0].id).toBe("Café");
  });

  it("with a bad row is refused whole, and makes no model", async () => {
    const { post, get } = await setUp();
    const reply = await post("/items?createModel=true&id=Name", `${LAPTOPS}Air;1,00 €;4;Sud;\n`);
    expectProblem(reply, 422);
    expect(reply.body.problems[0]).toMatchObject({ severity: "error", value: "Air" });
    expectProblem(await get(""), 404);
  });

  it("as JSON refuses a file's options, so that a dry run is never taken for an upsert", async () => {
    expectProblem(await (await createShop()).send("POST", "/items?dryRun=true", []), 422, "dryRun");
  });
});

describe.each([1, 3])("a study, on %i databases,", (count) => {
  beforeAll(async () => {
    await startAfresh();
    await spreadOver(count);
  });
  const USERS = ["=cmd()", ...Array.from({ length: 119 }, (_, k) => `r${k}`)];
  const study = (users = USERS) =>
    [
      "respondent,task,option,chosen,minutes,mode",
      ...users.flatMap((user, k) =>
        [1, 2, 3].flatMap((task) => [
          `${user},${task},1,${k % 2},${10 * task},bus`,
          `${user},${task},2,${1 - (k % 2)},${25 + task},bike`,
        ]),
      ),
    ].join("\n");

  it("is stored and billed once, and every user's weights come back out", async () => {
    const shop = await setUp();
    expect((await shop.post("/answers?dryRun=true", study())).body).toMatchObject({
      users: 120,
      answers: 360,
      created: 0,
    });
    expect(
      (await shop.post("/answers?createModel=true", study(USERS.slice(0, 20)))).body.created,
    ).toBe(60);
    expect((await shop.post("/answers", study())).body.created).toBe(300);
    expect((await shop.post("/answers", study())).body.created).toBe(0);
    expect(await shop.billed()).toBe(360);

    const first = (await shop.get("/weights?limit=70")).body;
    const rest = (await shop.get(`/weights?cursor=${first.next}`)).body;
    const users = [...first.users, ...rest.users];
    expect([users.map(({ id }) => id), rest.next]).toEqual([USERS.toSorted(), null]);
    for (const { id, ...state } of users.slice(0, 8))
      expect((await shop.get(`/users/${encodeURIComponent(id)}/weights`)).body).toMatchObject({
        ...state,
        answers: 3,
      });

    const csv = await shop.get("/weights?format=csv&limit=1");
    const [header, row] = csv.body.split("\r\n");
    expect(header).toContain(
      "user,answers,weights.minutes,weights.mode.bike,weights.mode.bus,importance.minutes",
    );
    expect(row).toContain(`"'=cmd()",3,${users[0].weights.minutes},`);
    expect(csv.headers.get("Link")).toContain("cursor=%3Dcmd");
  });

  it("is refused whole at the cap, at a clash, and for an item that is not there", async () => {
    const shop = await setUp();
    await shop.post("/answers?createModel=true&study=s", study(USERS.slice(0, 1)));
    await admin("PATCH", `/projects/${shop.id}`, { monthlyCap: 359 });
    expectProblem(await shop.post("/answers?study=s", study()), 402);
    expectProblem(await shop.post("/answers?study=s", study(USERS.toReversed())), 409);
    const byItem = "respondent,task,item,chosen\nu,1,a,1\nu,1,b,0\nx,1,a,1\nx,1,gone,0";
    expect((await shop.send("POST", "/answers", byItem, CSV)).body.detail).toMatch(
      /respondent "x".*"gone"/,
    );
    expect(await shop.billed()).toBe(3);
    expectProblem(await shop.send("POST", "/answers", []), 415);
  });
});

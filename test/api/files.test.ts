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

  it("is updated by a second file, and replaced by one that says so", async () => {
    const { post, get } = await setUp();
    const flats = (...rows) => ["Address,Rent,Area", ...rows].join("\n");
    await post(
      "/items?createModel=true",
      flats("1 Elm Rd,1250,Centre", "2 Oak Sq,1800,Centre", "3 Ash Ln,1400,North"),
    );
    const second = flats("2 Oak Sq,1700,Centre", "4 Fir St,990,East");
    expect((await post("/items?dryRun=true&replace=true", second)).body).toMatchObject({
      total: 3,
      planned: { created: 1, updated: 1, deleted: 2 },
    });
    expect((await get("")).body.attributes[1].values).toEqual(["Centre", "North"]);
    expect((await post("/items", second)).body).toMatchObject({
      created: 1,
      updated: 1,
      deleted: 0,
      total: 4,
    });
    const ranked = async (body) =>
      (await post("/users/u/rank", body, {})).body.items.map(({ id }) => id).sort();
    expect(await ranked({ where: { area: "East" } })).toEqual(["4 Fir St"]);

    expectProblem(await post("/items?replace=true&id=Area", `${second}\n5 Yew Rd,5,East`), 422);
    const replaced = await post("/items?replace=true", `${second}\n5 Yew Rd,800,East`);
    expect(replaced.body).toMatchObject({ created: 1, updated: 2, deleted: 2, total: 3 });
    expect(await ranked({})).toEqual(["2 Oak Sq", "4 Fir St", "5 Yew Rd"]);
    expect((await get("/items")).body.items.map(({ values }) => values.rent)).toEqual([
      1700, 990, 800,
    ]);
  });

  it("shows a device only the columns that present an item", async () => {
    const { ok } = await createShop({ attributes: [{ name: "price", type: "number" }] }, []);
    const csv = "sku,name,price,wholesale cost,supplier email\na,Ash,9,4,a@acme.example";
    const { problems } = await ok("POST", "/items", csv, CSV);
    expect(problems.map(({ column }) => column)).toEqual(["wholesale cost", "supplier email"]);
    expect((await ok("POST", "/users/u/rank", {})).items[0].meta).toEqual({ name: "Ash" });
  });

  it("of films, with a file of ratings, gives each user a ranking of their own", async () => {
    const { post } = await setUp();
    const films = Array.from(
      { length: 12 },
      (_, n) => `${n},Film ${n},${n % 2 ? "Comedy|Short" : "Horror"}`,
    );
    await post("/items?createModel=true", ["movieId,title,genres", ...films].join("\n"));
    const ratings = Array.from({ length: 200 }, (_, n) => {
      const [user, film] = [Math.floor(n / 10), n % 10];
      return `${user},${film},${user % 2 === film % 2 ? 5 : 1}`;
    });
    const { body } = await post("/answers", ["userId,movieId,rating", ...ratings].join("\n"));
    expect(body).toMatchObject({ users: 20, created: 200, population: 20 });
    for (const user of [0, 1]) {
      const { items } = (await post(`/users/${user}/rank`, { unseen: true }, {})).body;
      expect(items.map(({ meta }) => meta.name)).toEqual([
        `Film ${10 + user}`,
        `Film ${11 - user}`,
      ]);
    }
  });

  it("of plain items is made by votes, and ranked as the crowd has it", async () => {
    const { post, get } = await setUp();
    expectProblem(await post("/answers?createModel=true", "winner,loser\na,b\nc,c"), 422);
    expectProblem(await get(""), 404);
    await post("/answers?createModel=true", `winner,loser\n${"c,b\nb,a\n".repeat(10)}`);
    await post("/items", [{ id: "c", meta: { name: "Kept" } }], {});
    await post("/answers", `winner,loser\n${"d,c\n".repeat(10)}`);
    const { items } = (await post("/users/new/rank", {}, {})).body;
    expect(items.map(({ id }) => id)).toEqual(["d", "c", "b", "a"]);
    expect(items[1].meta).toEqual({ name: "Kept" });
  });

  it("as JSON stores nothing in a dry run, and refuses a file's other options", async () => {
    const shop = await createShop();
    const [item] = (await shop.ok("GET", "/items")).items;
    const reply = await shop.ok("POST", "/items?dryRun=true", [{ ...item, id: "new" }]);
    expect(reply).toEqual({ created: 0, updated: 0, total: (await shop.ok("GET", "")).itemCount });
    expectProblem(await shop.send("POST", "/items?replace=true", []), 422, "replace");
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

  it("adds its new values to the model, unless it is refused", async () => {
    const { post, get } = await setUp();
    await post("/answers?createModel=true&study=s", study(["u"]));
    const trams = study(["u"]).replaceAll("bus", "tram");
    const values = async () => (await get("")).body.attributes[1].values;
    expectProblem(await post("/answers?study=s", trams), 409);
    expect(await values()).toEqual(["bike", "bus"]);
    expect((await post("/answers", trams)).body.created).toBe(3);
    expect(await values()).toEqual(["bike", "bus", "tram"]);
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

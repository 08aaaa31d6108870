import { env } from "cloudflare:workers";
import { afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { after, atEachTrip, bound, dumpAll, intercept, runOn, startAfresh } from "./databases.ts";
import {
  ATTRIBUTES,
  CSV,
  call,
  choice,
  createShop,
  expectProblem,
  ITEMS,
  runUpkeep,
  spreadOver,
} from "./service.ts";

afterEach(() => vi.useRealTimers());

const idsOf = async (shop, user) =>
  (await shop.ok("GET", `/users/${user}/export`)).answers.map(({ id }) => id);

describe.each([1, 3])("on %i databases", (count) => {
  beforeAll(async () => {
    await startAfresh();
    await spreadOver(count);
  });

  it("an export has the state and every standing answer, in pages", async () => {
    const { ok } = await createShop();
    const answers = Array.from({ length: 1200 }, (_, k) => choice("a", "b", `n${k}`));
    await ok("POST", "/users/u/answers", answers.slice(0, 600));
    await ok("POST", "/users/u/answers", answers.slice(600));
    await ok("DELETE", "/users/u/answers/n0");
    const first = await ok("GET", "/users/u/export");
    const second = await ok("GET", `/users/u/export?cursor=${first.next}`);
    expect(first).toMatchObject({
      model: "m",
      user: "u",
      state: await ok("GET", "/users/u/weights"),
    });
    expect(first.answers[0].options[0].values).toEqual(ITEMS[0].values);
    expect(second.next).toBeNull();
    expect([...first.answers, ...second.answers].map(({ id }) => id)).toEqual(
      answers.slice(1).map(({ id }) => id),
    );
  });

  it("users are listed in pages, in one order across the databases", async () => {
    const { ok } = await createShop();
    const ids = ["a", "b", "c", "d", "e", "f", "é", "～", "😀"];
    for (const id of ids.toReversed()) await ok("POST", `/users/${id}/answers`, choice("a", "b"));
    const listed = [];
    for (let next = ""; next !== null; ) {
      const page = await ok("GET", `/users?limit=2&cursor=${encodeURIComponent(next)}`);
      listed.push(...page.users.map(({ id }) => id));
      next = page.next;
    }
    expect(listed).toEqual(ids);
  });

  describe("a merge", () => {
    it("gives the weights of one user who gave all the answers, and can be repeated", async () => {
      const shop = await createShop();
      const [early, late] = [
        [choice("a", "b", "1")],
        [choice("c", "d", "2"), choice("d", "a", "3")],
      ];
      await shop.ok("POST", "/users/member/answers", early);
      await shop.ok("POST", "/users/guest/answers", late);
      const token = await shop.token("guest");
      const { weights } = await shop.ok("POST", "/users/whole/answers", [...early, ...late]);
      const merged = await shop.ok("POST", "/users/member/merge", { from: "guest" });
      expect(merged).toMatchObject({ weights, answers: 3 });
      expect(await shop.ok("POST", "/users/member/merge", { from: "guest" })).toEqual(merged);
      expect(await shop.ok("GET", "/users/guest")).toMatchObject({ version: 0 });
      expectProblem(await call(token, "POST", "/v1/models/m/users/guest/answers", late), 401);
      // The device's queue may be sent again under the new name.
      expect((await shop.ok("POST", "/users/member/answers", late)).answers).toBe(3);
      expectProblem(
        await shop.send("POST", "/users/member/merge", { from: "member" }),
        422,
        "from",
      );
    });

    it("keeps two answers of one id, counts a shared answer once, and keeps undos", async () => {
      const shop = await createShop();
      const long = "😀".repeat(100);
      await shop.ok("POST", "/users/member/answers", [
        choice("a", "b", long),
        choice("c", "d", "same"),
      ]);
      await shop.ok("POST", "/users/guest/answers", [
        choice("b", "a", long),
        choice("c", "d", "same"),
        choice("a", "d", "undone"),
      ]);
      await shop.ok("DELETE", "/users/guest/answers/undone");
      await shop.ok("POST", "/users/member/merge", { from: "guest" });
      await shop.ok("POST", "/users/member/answers", choice("a", "d", "undone"));
      const ids = await idsOf(shop, "member");
      expect(ids).toEqual([long, "same", expect.stringMatching(/^(😀)+~\w{12}$/)]);
      expect((await shop.ok("DELETE", `/users/member/answers/${ids[2]}`)).answers).toBe(2);
    });

    it("there and back, and onward, keeps each of two answers under one id once", async () => {
      vi.spyOn(console, "error").mockImplementation(() => {});
      await atEachTrip(async (at) => {
        const shop = await createShop();
        for (const [user, winner] of Object.entries({ one: "a", other: "c", third: "d" }))
          await shop.ok("POST", `/users/${user}/answers`, choice(winner, "b", "x"));
        const stopped = at(() => Promise.reject(new Error("overloaded")));
        await shop.send("POST", "/users/one/merge", { from: "other" }, stopped);
        expect((await shop.ok("POST", "/users/other/merge", { from: "one" })).answers).toBe(2);
        expect((await shop.ok("POST", "/users/third/merge", { from: "other" })).answers).toBe(3);
      });
    });

    it("starts again if its target is erased between two pages", async () => {
      const shop = await createShop();
      for (const _ of [1, 2])
        await shop.ok("POST", "/users/guest/answers", Array(600).fill(choice("a", "b")));
      let isErased = false;
      const erasing = intercept(async (_, run) => {
        if (!isErased && (await shop.ok("GET", "/users/member")).answers > 0) {
          await shop.ok("DELETE", "/users/member");
          isErased = true;
        }
        return run();
      });
      const { answers } = await shop.ok("POST", "/users/member/merge", { from: "guest" }, erasing);
      expect([isErased, answers]).toEqual([true, 1200]);
    });

    it("loses no answer that comes in while it runs", async () => {
      const moved = [];
      await atEachTrip(async (at) => {
        const shop = await createShop();
        await shop.ok("POST", "/users/guest/answers", choice("a", "b", "before"));
        const answer = () => shop.ok("POST", "/users/guest/answers", choice("c", "b", "during"));
        let sent = [];
        const during = at(after(async () => (sent = (await answer()).ids)));
        await shop.ok("POST", "/users/member/merge", { from: "guest" }, during);
        moved.push(await idsOf(shop, "member"));
        expect([...moved.at(-1), ...(await idsOf(shop, "guest"))]).toEqual(["before", ...sent]);
      });
      expect(moved).toContainEqual(["before", "during"]);
    });

    it("loses nothing when it meets a merge the other way, at any point", async () => {
      const shop = await createShop();
      for (let point = 0; point < 6; point++) {
        const [one, other] = [`one${point}`, `other${point}`];
        await shop.ok("POST", `/users/${one}/answers`, choice("a", "b", "1"));
        await shop.ok("POST", `/users/${other}/answers`, choice("c", "b", "2"));
        let trips = 0;
        const met = intercept(async (_, run) => {
          if (trips++ === point) await shop.ok("POST", `/users/${other}/merge`, { from: one });
          return run();
        });
        await shop.ok("POST", `/users/${one}/merge`, { from: other }, met);
        expect(new Set([...(await idsOf(shop, one)), ...(await idsOf(shop, other))])).toEqual(
          new Set(["1", "2"]),
        );
      }
    });

    it("loses nothing when both ways reach the same point together", async () => {
      await atEachTrip(async (at, point) => {
        const shop = await createShop();
        const both = [choice("a", "b", "1"), choice("c", "b", "2")];
        for (const user of ["one", "other"]) await shop.ok("POST", `/users/${user}/answers`, both);
        const gates = [Promise.withResolvers(), Promise.withResolvers()];
        const meet = (own) =>
          after(() => Promise.all([gates[own].resolve(), gates[1 - own].promise]));
        let made = 0;
        const second = intercept((_, run) => (made++ === point ? meet(1)(run) : run()));
        await Promise.all([
          shop
            .send("POST", "/users/one/merge", { from: "other" }, at(meet(0)))
            .then(gates[0].resolve),
          shop.send("POST", "/users/other/merge", { from: "one" }, second).then(gates[1].resolve),
        ]);
        const left = [...(await idsOf(shop, "one")), ...(await idsOf(shop, "other"))];
        expect(new Set(left)).toEqual(new Set(["1", "2"]));
      });
    });
  });

  describe("erasure", () => {
    const traces = async (text) => JSON.stringify(await dumpAll()).split(text).length - 1;

    it("leaves nothing of the user, and only a later token writes", async () => {
      const shop = await createShop();
      const path = "/v1/models/m/users/to-be-forgotten/answers";
      const earlier = await shop.token("to-be-forgotten");
      await call(earlier, "POST", path, choice("a", "b", "a-private-answer"));
      expect(await traces("a-private-answer")).toBeGreaterThan(0);
      await shop.ok("DELETE", "/users/to-be-forgotten");
      expectProblem(await call(earlier, "POST", path, choice("a", "b")), 401);
      expect([await traces("to-be-forgotten"), await traces("a-private-answer")]).toEqual([0, 0]);
      const later = await shop.token("to-be-forgotten");
      expect((await call(later, "POST", path, choice("c", "b"))).body.answers).toBe(1);
      expectProblem(await call(earlier, "GET", path), 401);
    });

    it("across a project reaches each of its models, and no other project", async () => {
      const [shop, other] = [await createShop(), await createShop()];
      await call(shop.key, "PUT", "/v1/models/second", { attributes: ATTRIBUTES });
      const inline = choice({ values: ITEMS[0].values }, { values: ITEMS[1].values });
      const token = await shop.token("everywhere", { model: "second" });
      const answer = () =>
        call(token, "POST", "/v1/models/second/users/everywhere/answers", inline);
      await answer();
      for (const each of [shop, other]) await each.ok("POST", "/users/everywhere/answers", inline);
      const found = async () => (await call(shop.key, "GET", "/v1/users/everywhere")).body.models;
      expect(await found()).toEqual(
        ["m", "second"].map((model) => ({ model, version: 1, answers: 1 })),
      );
      expect((await call(shop.key, "DELETE", "/v1/users/everywhere")).status).toBe(204);
      expect(await found()).toEqual([]);
      expectProblem(await answer(), 401);
      expect((await other.ok("GET", "/users/everywhere")).answers).toBe(1);
    });

    it("is itself forgotten, but only long after every earlier token has expired", async () => {
      const shop = await createShop();
      const token = await shop.token("u", { expiresIn: 86_400 });
      await shop.ok("DELETE", "/users/u");
      vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 86_000_000 });
      await runUpkeep();
      expect((await call(token, "GET", "/v1/models/m/users/u")).body.detail).toContain("erased");
      vi.advanceTimersByTime(30 * 86_400_000);
      await runUpkeep();
      expect((await dumpAll()).flatMap(({ erasures }) => erasures)).toEqual([]);
    });
  });

  it("a user at the limit of history takes no new answer, but can retry and undo", async () => {
    const shop = await createShop();
    await shop.ok("POST", "/users/full/answers", choice("a", "b", "1"));
    for (const database of bound())
      await runOn(database, [
        { sql: "update users set version = 100000 where id = 'full'", params: [] },
      ]);
    expectProblem(await shop.send("POST", "/users/full/answers", choice("a", "b")), 413);
    const study = "respondent,task,item,chosen\nfirst,1,a,1\nfirst,1,b,0\nfull,1,a,1\nfull,1,b,0";
    const imported = await shop.send("POST", "/answers", study, CSV);
    expectProblem(imported, 413);
    expect(imported.body.detail).toMatch(/Respondent "full" would pass/);
    expect(await shop.billed()).toBe(1);
    await shop.ok("POST", "/users/full/answers", choice("a", "b", "1"));
    expect((await shop.ok("DELETE", "/users/full/answers/1")).answers).toBe(0);
  });
});

it("a merge of too long a history is refused before anything moves", async () => {
  await startAfresh();
  const shop = await createShop();
  await shop.ok("POST", "/users/guest/answers", choice("a", "b"));
  const sql = `with recursive n(i) as (select 2 union all select i + 1 from n where i <= 10000)
    insert into answers select model_uid, user_id, i, i, '', 0, null from n, answers`;
  await runOn(env.DB, [{ sql, params: [] }]);
  expectProblem(await shop.send("POST", "/users/member/merge", { from: "guest" }), 413, "from");
  expect((await shop.ok("GET", "/users/member")).version).toBe(0);
});

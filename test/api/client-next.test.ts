// The next question: shaped by the last request, and known at the tap.
import { describe, expect, it } from "vitest";
import { connect, idsOf, switchedNetwork } from "./device.ts";
import { ATTRIBUTES, choice, createShop } from "./service.ts";

const CATALOG = Array.from({ length: 30 }, (_, k) => ({
  id: `i${k}`,
  values: {
    price: 100 + ((k * 173) % 800),
    screen: 4 + ((k * 7) % 30) / 10,
    wifi: k % 2 === 0,
    brand: k % 3 ? "acme" : "zenith",
  },
}));
const SOME = CATALOG.slice(0, 12).map(({ id }) => id);

const idsIn = ({ options }) => options.map(({ id }) => id);
const tap = (question, chosen) => ({ type: "choice", options: idsIn(question), chosen });

async function open() {
  const [shop, network] = [await createShop(undefined, CATALOG), switchedNetwork()];
  const user = connect({ token: () => shop.token("u"), fetch: network.fetch }).user("m", "u");
  const asked = async (request = {}) =>
    (await shop.ok("POST", "/users/u/question", request)).question;
  return { shop, network, user, asked };
}

describe("the last question request", () => {
  it("shapes the question in each reply, until an answer brings its own", async () => {
    const { user, asked } = await open();
    const request = { items: SOME, size: 3 };
    let { question } = await user.question({ ...request, count: 2 });
    for (const chosen of [0, 2, 1]) {
      ({ question } = await user.answer(tap(question, chosen)));
      expect(question.options).toEqual((await asked(request)).options);
    }
    ({ question } = await user.answer({ ...tap(question, 0), next: { size: 4 } }));
    expect((await user.answer(tap(question, 0))).question.options).toHaveLength(4);
  });

  it("is no part of an answer's identity", async () => {
    const { shop, user } = await open();
    for (const size of [2, 3]) {
      await user.question({ size, items: SOME.slice(2) });
      expect((await user.answer(choice("i0", "i1", "1"))).question.options).toHaveLength(size);
    }
    expect(await shop.billed()).toBe(1);
  });

  it("costs no answer when it no longer suits the model", async () => {
    const { shop, user } = await open();
    await user.question({
      items: CATALOG.map(({ values }) => ({ values })),
      where: { brand: "acme" },
    });
    await shop.ok("PUT", "", { attributes: ATTRIBUTES.slice(0, 3) });
    expect(await user.answer(choice("i0", "i1", "1"))).toMatchObject({
      answers: 1,
      question: null,
    });
    await expect(user.nextQuestion()).rejects.toMatchObject({ status: 422 });
  });
});

describe("`nextQuestion`", () => {
  it.each([1, 2, 3])(
    "needs no network after a tap on one of %i, and is what the service then asks",
    async (size) => {
      const { network, user, asked } = await open();
      const request = { items: SOME, size };
      let { question } = await user.question(request);
      for (let turn = 0; turn < 4; turn++) {
        const { promise, resolve: release } = Promise.withResolvers();
        network.delay = promise;
        const like = { type: turn % 2 ? "like" : "dislike", item: question.options[0].id };
        const reply = user.answer(size === 1 ? like : tap(question, turn % size));
        question = await user.nextQuestion();
        release();
        await reply;
        expect(question).toEqual(await asked(request));
      }
    },
    20_000,
  );

  it.each([
    ["a skip", (question) => ({ type: "skip", options: idsIn(question) })],
    ["none of these", (question) => tap(question, null)],
    ["more than a plain choice", (question) => ({ ...tap(question, 0), noneOffered: true })],
    ["options in another order", (question) => choice(...idsIn(question).reverse())],
    [
      "other values",
      ({ options: [first, second] }) =>
        choice({ ...first, values: second.values }, { ...second, values: first.values }),
    ],
  ])("waits for the service after %s", async (_, answerTo) => {
    const { user } = await open();
    const reply = user.answer(answerTo(await user.nextQuestion()));
    expect(await user.nextQuestion()).toBe((await reply).question);
  });

  it("is exact for a user who taps faster than the network, and after an undo", async () => {
    const { shop, user, asked } = await open();
    const [shown, replies] = [[], []];
    await user.question({ items: SOME });
    for (let turn = 0; turn < 6; turn++) {
      shown.push(await user.nextQuestion());
      replies.push(user.answer({ ...tap(shown[turn], turn % 2), id: `n${turn}` }));
    }
    await Promise.all(replies);
    for (const id of (await idsOf(shop)).reverse()) {
      await user.undo(id);
      const { options } = shown.pop();
      expect([(await asked({ items: SOME })).options, (await user.nextQuestion()).options]).toEqual(
        [options, options],
      );
    }
    expect(shown).toEqual([]);
  });

  it("goes one question into an outage, and catches up after it", async () => {
    const { network, user, asked } = await open();
    const first = await user.nextQuestion();
    network.isUp = false;
    await user.answer(tap(first, 0));
    await user.answer(tap(await user.nextQuestion(), 0));
    await expect(user.nextQuestion()).rejects.toMatchObject({ status: 0 });
    network.isUp = true;
    expect((await user.nextQuestion()).options).toEqual((await asked()).options);
    expect(await user.pending()).toEqual([]);
  });

  it("takes back what it foresaw if the answer is refused", async () => {
    const { user, asked } = await open();
    await user.answer(choice("i0", "i1", "taken"));
    const refused = user.answer({ ...tap(await user.nextQuestion(), 0), id: "taken" });
    await expect(refused).rejects.toMatchObject({ status: 409 });
    expect((await user.nextQuestion()).options).toEqual((await asked()).options);
  });
});

it("`best` gives the service's best setting", async () => {
  const shop = await createShop();
  const user = connect({ key: shop.key }).user("m", "u");
  await user.answer(choice("a", "b"));
  expect(await user.best()).toEqual(await shop.ok("POST", "/users/u/best"));
});

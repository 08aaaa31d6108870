// Each group sets up what it needs, and then names the requests to measure.

import type { Attribute } from "../../lib/attributes/index.ts";
import { LIMITS } from "../../lib/limits.ts";
import { itemCapacity } from "../../lib/model/catalog.ts";
import type { Item } from "../../lib/model/items.ts";
import { CSV, type Reply } from "../service.ts";
import {
  DIAMOND_ATTRIBUTES,
  drawDiamonds,
  drawItem,
  drawLayout,
  drawValues,
  fill,
  numbers,
  times,
  uploadItems,
} from "./inputs.ts";
import type { Meter } from "./meter.ts";

type Request = () => Promise<Reply>;

export interface Bench extends Meter {
  /** Sends the requests at once, and adds a row to the table. */
  readonly row: (name: string, ...requests: Request[]) => Promise<void>;
  /** The same, for input past a limit. */
  readonly refusal: Bench["row"];
}

const CHUNKED = { "Transfer-Encoding": "chunked" };
/** Beside the fullest catalog, to the nearest thousand below the limit. */
const LISTED = 70_000;
const MOVE = { type: "slider", attribute: "a0", to: 80 };

async function createModel(bench: Bench, id: string, attributes: Attribute[], items: Item[] = []) {
  const path = `/v1/models/${id}`;
  await bench.send("PUT", path, { attributes });
  await uploadItems(bench.send, path, items);
  const using =
    (method: string) =>
    (route: string, body?: unknown, headers?: Record<string, string>): Request => {
      const text = typeof body === "string" ? body : JSON.stringify(body);
      return () => bench.call(method, path + route, text, headers);
    };
  return { get: using("GET"), post: using("POST"), put: using("PUT") };
}

function choices(count: number, size: number, option: (index: number) => unknown): unknown[] {
  return times(count, (answer) => ({
    type: "choice",
    options: times(size, (index) => option(answer * size + index)),
    chosen: 0,
  }));
}

async function bodies(bench: Bench): Promise<void> {
  const attributes = numbers(10, { default: 0 });
  let count = 0;
  const uploading =
    (row: Bench["row"]) => async (name: string, body: string, headers?: Record<string, string>) => {
      const { post } = await createModel(bench, `body${count++}`, attributes);
      await row(name, post("/items", body, headers));
    };
  const [upload, refused] = [uploading(bench.row), uploading(bench.refusal)];
  const withMeta = (meta: (index: number) => string, most: number = LIMITS.items): string =>
    fill((index) => `{"id":"${index}","values":{},"meta":${meta(index)}}`, most);
  const quotes = (): string => `"€${'\\"'.repeat(4000)}"`;
  const keys = (item: number): string => `{${times(50, (key) => `"${item}.${key}":0`)}}`;
  const items = fill((index) => JSON.stringify(drawItem(attributes, index)));
  await refused("Over 4 MiB", " ".repeat(LIMITS.jsonBytes + 1));
  await refused(
    "4 MiB of `[]`",
    fill(() => "[]"),
  );
  await refused(
    "4 MiB of `{}`",
    fill(() => "{}"),
  );
  await refused(
    "4 MiB of `{}`, with no length",
    fill(() => "{}"),
    CHUNKED,
  );
  await refused(
    "4 MiB of nesting",
    "[".repeat(LIMITS.jsonBytes / 2) + "]".repeat(LIMITS.jsonBytes / 2),
  );
  await refused(
    "100,000 items with 10 mistakes each",
    fill(() => `{"missing":[${times(8, () => 0)}]}`, LIMITS.items),
  );
  await upload("4 MiB of items", items);
  await upload("4 MiB of items, with no length", items, CHUNKED);
  await upload(
    "4 MiB of tiny items with two-byte text",
    withMeta(() => `"€${"x".repeat(65)}"`),
  );
  await upload("4 MiB of quotes in two-byte text", withMeta(quotes));
  await upload(
    "Meta of `1e20`, which is four times as long when stored",
    withMeta(() => `[${times(700, () => "1e20")}]`, 1000),
  );
  await upload("4 MiB of keys that never repeat", withMeta(keys));
  await upload(
    "A million `{}` in meta",
    withMeta(() => `[${times(5000, () => "{}")}]`, 200),
  );
  const cells = (): string => Object.values(drawValues(attributes.slice(0, 6), 12)).join();
  const names = attributes.slice(0, 6).map(({ name }) => name);
  await upload(
    "10 MiB CSV catalog",
    fill((index) => `${index},${cells()},€,b,c`, LIMITS.items, `id,${names},p,q,r\n`, ""),
    CSV,
  );
  const { post } = await createModel(bench, "study", attributes);
  const shown = (index: number): string => `${index >> 5},${index >> 1},${index % 2},${cells()}`;
  const study = fill(shown, LIMITS.items, `respondent,task,chosen,${names}\n`, "");
  await bench.row("10 MiB CSV study", post("/answers", study, CSV));
  await bench.row("4 uploads of 4 MiB at once", ...times(4, () => post("/items", items)));
}

async function realUse(bench: Bench): Promise<void> {
  const diamonds = drawDiamonds();
  const { post } = await createModel(bench, "diamonds", DIAMOND_ATTRIBUTES);
  const lines = diamonds.map(({ id, values }) => [id, ...Object.values(values)]);
  const csv = [["id", ...Object.keys(diamonds[0].values)], ...lines].join("\n");
  await bench.row("53,940 × 10 as CSV", post("/items", csv, CSV));
  await post(
    "/users/u/answers",
    choices(10, 2, (index) => `d${index}`),
  )();
  const explained = post("/users/u/rank", { explain: true });
  await bench.row("53,940 × 10 ranked whole, with `explain`", explained);
  await bench.row(
    "The same, with `return=minimal`",
    post("/users/u/rank", { explain: true }, { Prefer: "return=minimal" }),
  );
  await bench.row("The same, 4 at once", ...times(4, () => explained));
  await bench.row(
    "25,000 × 10 ranked inline",
    post("/users/u/rank", { items: diamonds.slice(0, 25_000) }),
  );
  await bench.forget();
  const attributes = numbers(100);
  const items = times(50_000, (index) => ({
    id: `i${index}`,
    values: drawValues(attributes, index < 2002 ? 15 : 0),
  }));
  const wide = await createModel(bench, "wide", attributes, items);
  await bench.row(
    "50,000 × 100, and 1,000 answers at once",
    wide.post(
      "/users/u/answers",
      choices(1000, 2, (index) => `i${index}`),
    ),
  );
  await bench.row(
    "One more answer, warm",
    wide.post(
      "/users/u/answers",
      choices(1, 2, (index) => `i${2000 + index}`),
    ),
  );
  await bench.row("50,000 × 100 ranked whole", wide.post("/users/u/rank", {}));
  await bench.row("A slider move over 50,000 × 100", wide.post("/users/u/answers", MOVE));
}

async function fullCatalog(bench: Bench): Promise<void> {
  const attributes = numbers(LIMITS.catalogCells / LIMITS.items, { default: 0 });
  // Defaults fill the cells that are left out, which is quicker to set up and as large in memory.
  const items = times(LIMITS.items, (index) =>
    drawItem(attributes.slice(0, 3), index, { name: `${index}`.padEnd(150, "x") }),
  );
  const full = await createModel(bench, "full", attributes, items);
  const other = await createModel(bench, "other", attributes, items);
  const best = full.post("/users/u/rank", { limit: 10 });
  const ids = items.map(({ id }) => id);
  const warm = async (name: string, request: Request, row = bench.row): Promise<void> => {
    await best();
    await row(name, request);
  };
  await bench.row("Fullest catalog, cold", best);
  await bench.forget();
  await bench.row("Cold, by 8 requests at once", ...times(8, () => best));
  const otherBest = other.post("/users/u/rank", { limit: 10 });
  await warm("A second one in its place", otherBest);
  await bench.forget();
  await bench.row("Both, cold and at once", best, otherBest);
  await warm("Ranked whole", full.post("/users/u/rank", {}), bench.refusal);
  await warm(
    "Ranked whole, with `explain`",
    full.post("/users/u/rank", { explain: true }),
    bench.refusal,
  );
  await warm("Its best 30,000", full.post("/users/u/rank", { limit: 30_000 }));
  await warm(
    "100,000 listed ids",
    full.post("/users/u/rank", { items: ids, limit: 10 }),
    bench.refusal,
  );
  await warm(
    "As many listed ids as fit",
    full.post("/users/u/rank", { items: ids.slice(0, LISTED), limit: 10 }),
  );
  const inline = items.map(() => ({ values: {} }));
  await warm(
    "As many inline items as fit",
    full.post("/users/u/rank", { items: inline.slice(0, LISTED), limit: 10 }),
  );
  const empty = await createModel(bench, "empty", attributes);
  await warm(
    "100,000 inline items beside it",
    empty.post("/users/u/rank", { items: inline, limit: 10 }),
  );
  await warm(
    "A 4 MiB upload into it",
    full.post(
      "/items",
      fill((index) => JSON.stringify({ ...items[index], meta: index })),
    ),
  );
  const cells = (index: number): string =>
    `${ids[index]},${Object.values(drawValues(attributes.slice(0, 6), 12))}`;
  await warm(
    "A 10 MiB CSV into the second one",
    other.post("/items", fill(cells, LIMITS.items, "id,a0,a1,a2,a3,a4,a5\n", ""), CSV),
  );
  await warm("Its trade-offs", full.get("/tradeoffs"));
  await warm("Its trade-offs by swap distance", full.get("/tradeoffs?method=swap-distance"));
  await warm("A slider move over it", full.post("/users/u/answers", MOVE));
  const answers = full.post(
    "/users/long/answers",
    choices(400, 10, (index) => ids[index]),
  );
  for (let round = 0; round < 6; round++) await answers();
  await warm("400 answers of 10 options, after 2,400", answers);
  await bench.forget();
  await bench.row("That history and the catalog, both cold", full.post("/users/long/solve", {}));
  const few = numbers(10);
  const small = await createModel(bench, "small", few);
  await warm(
    "A 4 MiB upload beside it",
    small.post(
      "/items",
      fill((index) => JSON.stringify(drawItem(few, index))),
    ),
  );
  const screens = await createModel(bench, "screens", numbers(1, { default: 0 }));
  await screens.put("/layouts/l", drawLayout(1920, 5))();
  await full.put("/layouts/l", drawLayout(1920, 5))();
  await warm(
    "A render near its work bound beside it",
    screens.post("/users/u/render", { layout: "l" }),
  );
  await warm(
    "The same, in the catalog's own model",
    full.post("/users/new/render", { layout: "l" }),
  );
}

/** The items that rank first hold all of the `meta`, in the shape that grows most when it is parsed. */
async function emptyObjects(bench: Bench): Promise<void> {
  const attributes = numbers(LIMITS.catalogCells / LIMITS.items, { default: 0 });
  const meta = times(5000, () => ({}));
  const items = times(
    LIMITS.items,
    (index): Item =>
      index < 1000
        ? { id: `i${index}`, values: { a0: 10 }, meta }
        : { id: `i${index}`, values: {} },
  );
  const { post } = await createModel(bench, "objects", attributes, items.slice(1000));
  for (let start = 0; start < 1000; start += 100)
    await post("/items", items.slice(start, start + 100))();
  await bench.refusal(
    "Fullest catalog, 1,000 items with 5,000 `{}` each",
    post("/users/u/rank", { limit: 1000 }),
  );
  await bench.row("100 of those", post("/users/u/rank", { limit: 100 }));
  await bench.row(
    "An upload of a million `{}` into it",
    post(
      "/items",
      items.slice(0, 200).map((item) => ({ ...item, values: { a0: 9 } })),
    ),
  );
}

async function layouts(bench: Bench): Promise<void> {
  const attributes = numbers(LIMITS.factors, { default: 1 });
  const { put, post } = await createModel(bench, "layouts", attributes);
  const largest = drawLayout(
    1280,
    5,
    times(8, () => ({})),
  );
  await bench.refusal(
    "Putting 9,698 options of 256 factors",
    put("/layouts/0", drawLayout(1920, 5)),
  );
  await bench.row("Putting 6,466 of them", put("/layouts/0", largest));
  await bench.row(
    "Rendering that, near the work bound",
    post("/users/u/render", { layout: "0", screen: { width: 2400, height: 2400 } }),
  );
  await bench.row("A question about it", post("/users/u/question", {}));
  for (let id = 1; id < LIMITS.layoutsPerRequest; id++) await put(`/layouts/${id}`, largest)();
  await bench.forget();
  await bench.row("A solve, in a model with 10 of them", post("/users/u/solve", {}));
  await bench.refusal(
    "A question that names 2",
    post("/users/u/question", { layouts: times(2, String) }),
  );
  await bench.refusal(
    "A question that names all 10",
    post("/users/u/question", { layouts: times(10, String) }),
  );
  await bench.forget();
  const nodes = await createModel(bench, "nodes", attributes);
  await nodes.put("/layouts/0", drawLayout(1920, 3))();
  await bench.row(
    "A question about 1,969 nodes of 256 attributes",
    nodes.post("/users/u/question", {}),
  );
  await bench.forget();
  const bare = await createModel(bench, "bare", attributes);
  const constituents = times(LIMITS.constituents, (id) => ({
    id: `${id}`,
    options: times(20, (index) => ({ values: { a0: id + index } })),
  }));
  await bench.refusal(
    "2,000 constituents of 20 options",
    bare.post("/users/u/question", { constituents }),
  );
}

async function histories(bench: Bench): Promise<void> {
  const attributes = numbers(LIMITS.factors);
  const { get, post } = await createModel(
    bench,
    "long",
    attributes,
    times(1000, (index) => drawItem(attributes, index)),
  );
  const byId = (index: number): string => `i${index % 1000}`;
  await bench.refusal(
    "1,000 answers of 10 options, 256 factors",
    post("/users/u/answers", choices(1000, 10, byId)),
  );
  await bench.row("300 of them", post("/users/u/answers", choices(300, 10, byId)));
  await bench.row(
    "130 more, inline",
    post(
      "/users/u/answers",
      choices(130, 10, () => ({ values: drawValues(attributes) })),
    ),
  );
  for (let round = 0; round < 2; round++) await post("/users/u/answers", choices(150, 10, byId))();
  await bench.forget();
  await bench.row("The longest history, cold", post("/users/u/solve", {}));
  await bench.row("The same, 4 at once", ...times(4, () => post("/users/u/solve", {})));
  await bench.forget();
  const capacity = itemCapacity({ attributes, learner: "max-margin" });
  const meta = "x".repeat(LIMITS.catalogBytes / capacity - 10);
  const sparse = numbers(LIMITS.factors, { default: 0 });
  await createModel(
    bench,
    "long",
    sparse,
    times(capacity - 1000, (index) => drawItem([], 1000 + index, meta)),
  );
  await bench.row("The same, with the fullest catalog", post("/users/u/solve", {}));
  await bench.row("300 more answers, with both", post("/users/u/answers", choices(300, 10, byId)));
  await bench.forget();
  for (let user = 0; user < 50; user++)
    await post(`/users/${user}/answers`, choices(8, 10, byId))();
  await bench.row("A population fit at 256 factors", post("/population", {}));
  await bench.forget();
  await bench.row("A page of those users' weights", get("/weights?limit=1000"));
}

async function pages(bench: Bench): Promise<void> {
  const attributes = numbers(LIMITS.factors, { default: 0 }, "€".repeat(LIMITS.nameLength - 3));
  const meta = times(5000, () => ({}));
  const { get, post } = await createModel(
    bench,
    "large",
    attributes,
    times(1000, (index) => drawItem(index < 200 ? attributes : [], index, meta)),
  );
  await bench.row("A page of 1,000 of the largest items", get("/items?limit=1000"));
  await bench.row("Loading them", post("/users/u/rank", { limit: 10 }));
  await bench.row("Ranking as many as fit", post("/users/u/rank", { limit: 100 }));
  await bench.refusal("Ranking them whole", post("/users/u/rank", {}));
  await bench.forget();
  const crowd = await createModel(bench, "crowd", attributes);
  const rows = times(1400, (index) => `${index >> 1},1,${index % 2},${index % 7}`);
  await crowd.post(
    "/answers",
    [`respondent,task,chosen,${attributes[0].name}`, ...rows].join("\n"),
    CSV,
  )();
  await bench.row(
    "A page of 1,000 users' weights, with the longest names",
    crowd.get("/weights?limit=1000"),
  );
  for (let id = 0; id < 400; id++) await createModel(bench, `many${id}`, attributes);
  await bench.row("A page of 400 such models", () => bench.call("GET", "/v1/models?limit=1000"));
}

/** More users than a sample takes, of three kinds, and then a model with the most factors. */
async function insights(bench: Bench): Promise<void> {
  for (const [count, users] of [
    [10, 2500],
    [LIMITS.factors, 100],
  ]) {
    const attributes = numbers(count);
    const { get, post } = await createModel(bench, `insights${count}`, attributes);
    const rows = times(12 * users, (task) => {
      const user = Math.floor(task / 12);
      const pair = times(2, () => Object.values(drawValues(attributes, 0)).map(Number));
      const chosen = Number(pair[1][user % 3] > pair[0][user % 3]);
      return pair.map((values, at) => [user, task, Number(at === chosen), values]).join("\n");
    });
    const file = [`respondent,task,chosen,${attributes.map(({ name }) => name)}`, ...rows];
    await post("/answers", file.join("\n"), CSV)();
    await bench.forget();
    await bench.row(`A fit on ${users} users, ${count} attributes`, post("/population", {}));
    await bench.row("Their evaluation", post("/evaluation", {}));
    await bench.row("Their segments", get("/segments"));
    await bench.row("A page of their answers as CSV", get("/answers?format=csv"));
  }
}

export const GROUPS = {
  bodies,
  realUse,
  fullCatalog,
  emptyObjects,
  layouts,
  histories,
  insights,
  pages,
};

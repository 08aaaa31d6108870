// `npm run bench:soak [-- CALLS_PER_PHASE]`: mixed traffic from many devices, which goes on until the
// cache has been full for some phases. It fails on an error, on a lost or doubly billed answer, and on
// memory that grows with a full cache, or that stays when the cache is emptied.
import { createClient, type UserClient } from "../lib/client/index.ts";
import { randomIndex } from "../lib/math/random.ts";
import { drawChoices, SIZES } from "./latency/sizes.ts";
import { World } from "./latency/world.ts";
import { startMeter } from "./memory/meter.ts";
import { TRACE_FLAGS } from "./memory/trace.ts";
import { mean, printMachine, printTable } from "./report.ts";

const USERS = 1000;
const AT_ONCE = 32;
const CALLS_PER_PHASE = Number(process.argv[2] ?? 4000);
const PHASES = { whileFull: 6, most: 40 };
/** A fit makes room for itself, and the cache then has to fill again. */
const PHASES_PER_FIT = 3;
const FULL = 0.97;
/** Of memory at rest, from the first half of the phases with a full cache to the second. */
const MOST_GROWTH = 1.05;
/** What may stay beside the code at its start: compiled code, and the rates' 20,000 callers. */
const MOST_LEFT_MEGABYTES = 6;
/** A newcomer's device sends these at once, as after a time offline. */
const QUEUED_ANSWERS = 20;

interface Device {
  id: string;
  user: UserClient;
  /** The ids of the answers that should stand. */
  standing: string[];
}

// Only memory at rest is measured, so V8 collects as it does in production.
const meter = await startMeter(
  "bench/memory/plain-worker.ts",
  TRACE_FLAGS.filter((flag) => !/global|semi-space/.test(flag)),
);
const world = new World(SIZES[0], String(Date.now()));
const { random, items, attributes } = world;
const [url, model] = [meter.url(), world.modelId()];
const server = createClient({ url, key: meter.key, retries: 0 });
const pick = <T>(list: readonly T[]): T => list[randomIndex(list.length, random)];
let sent = 0;
let users = 0;

async function answer(device: Device, body: Parameters<UserClient["answer"]>[0]): Promise<void> {
  const id = `n${sent++}`;
  // With no retries, a failure leaves the answer queued.
  if (!(await device.user.answer({ ...body, id }))) await device.user.flush();
  device.standing.push(id);
  if (random() < 0.1) await device.user.answer({ ...body, id });
}

function choose(device: Device): Promise<void> {
  const first = randomIndex(items.length - 1, random);
  return answer(device, {
    type: "choice",
    options: [items[first].id, items[first + 1].id],
    chosen: pick([0, 1]),
  });
}

async function checkAnswers({ id: user, standing }: Device): Promise<void> {
  const { answers } = await server.call("GET /v1/models/{model}/users/{user}/export", {
    path: { model, user },
  });
  if (answers.map(({ id }) => id).join() !== standing.join())
    failures.push(`${user} has other answers`);
}

/** Its user leaves for good, and stays in the cache until newer ones push them out. */
async function passOn(device: Device): Promise<void> {
  await checkAnswers(device);
  Object.assign(device, createDevice());
  const queued = drawChoices(attributes, items, QUEUED_ANSWERS, random).map((choice) => ({
    ...choice,
    id: `n${sent++}`,
    options: choice.options.map(({ id }) => id),
  }));
  await meter.send("POST", `/v1/models/${model}/users/${device.id}/answers`, queued);
  device.standing = queued.map(({ id }) => id);
}

/** Each with how often it comes. */
const CALLS: [number, (device: Device) => Promise<unknown>][] = [
  [25, choose],
  [
    5,
    (device) => answer(device, { type: pick(["like", "dislike"] as const), item: pick(items).id }),
  ],
  [
    5,
    (device) =>
      answer(device, {
        type: "rating",
        item: pick(items).id,
        value: pick([1, 3, 5]),
        scale: [1, 5],
      }),
  ],
  [
    5,
    (device) =>
      answer(device, {
        type: "click",
        options: items.slice(0, 8).map(({ id }) => id),
        chosen: randomIndex(8, random),
      }),
  ],
  [20, ({ user }) => user.rank({ limit: 10 })],
  [15, ({ user }) => user.weights()],
  [8, ({ user }) => user.question()],
  [6, ({ user }) => user.render({ layout: "screen" })],
  [
    5,
    (device) =>
      answer(device, { type: "slider", attribute: attributes[0].name, to: 100 * random() }),
  ],
  [5, async ({ user, standing }) => standing.length > 0 && user.undo(standing.pop() ?? "")],
  [10, passOn],
  [3, (device) => device.user.erase().then(() => device.standing.splice(0))],
];
const MIX = CALLS.flatMap(([share, call]) => Array<typeof call>(share).fill(call));

function createDevice(): Device {
  const id = `device${users++}`;
  const token = async (): Promise<string> =>
    (await server.call("POST /v1/tokens", { body: { model, user: id } })).token;
  const strict: typeof fetch = async (...request) => {
    const response = await fetch(...request);
    if (response.status >= 400) failures.push(`${response.status} from ${request[0]}`);
    return response;
  };
  return {
    id,
    user: createClient({ url, token, retries: 0, fetch: strict }).user(model, id),
    standing: [],
  };
}

const failures: string[] = [];
const rows: number[][] = [];
const whileFull: number[] = [];
const atRest = async (): Promise<number> => (await meter.measure(async () => {})).megabytes;
try {
  await world.install(meter.send);
  const billedBefore = (await server.call("GET /v1/usage")).total.answers;
  const devices = Array.from({ length: USERS }, createDevice);
  const lanes = Object.values(Object.groupBy(devices, (_, index) => index % AT_ONCE)) as Device[][];
  const atStart = await atRest();
  rows.push([0, 0, 0, 0, 0, atStart]);
  for (let phase = 1; whileFull.length < PHASES.whileFull && phase <= PHASES.most; phase++) {
    let left = CALLS_PER_PHASE;
    const run = async (lane: Device[]): Promise<void> => {
      while (left-- > 0) await pick(MIX)(pick(lane)).catch((error) => failures.push(String(error)));
    };
    const path = { model };
    await Promise.all([
      ...lanes.map(run),
      server.call("POST /v1/models/{model}/items", {
        path,
        body: [{ ...pick(items), meta: random() }],
      }),
      phase % PHASES_PER_FIT === 0 && server.call("POST /v1/models/{model}/population", { path }),
    ]);
    const { cacheShare } = await meter.send<{ cacheShare: number }>("GET", "/collect");
    const megabytes = await atRest();
    if (cacheShare > FULL) whileFull.push(megabytes);
    rows.push([phase * CALLS_PER_PHASE, users, sent, failures.length, 100 * cacheShare, megabytes]);
    console.error(rows.at(-1)?.map(Math.round).join(" | "));
  }
  for (const device of devices) await checkAnswers(device);
  const billed = (await server.call("GET /v1/usage")).total.answers - billedBefore;
  if (billed !== sent) failures.push(`${billed} answers were billed, and ${sent} sent`);
  const [early, late] = [
    whileFull.slice(0, PHASES.whileFull / 2),
    whileFull.slice(PHASES.whileFull / 2),
  ];
  if (whileFull.length < PHASES.whileFull) failures.push("The cache did not stay full");
  else if (mean(late) > MOST_GROWTH * mean(early)) failures.push("Memory goes on growing");
  await meter.forget();
  const emptied = await atRest();
  rows.push([...rows[rows.length - 1].slice(0, -2), 0, emptied]);
  if (emptied > atStart + MOST_LEFT_MEGABYTES) failures.push("Memory stays without the cache");
} finally {
  await meter.stop();
}
printMachine();
printTable(
  `${USERS} devices, ${AT_ONCE} at a time`,
  ["Calls", "Users", "Answers", "Errors", "Cache, % full", "MB at rest"],
  rows.map((row) => row.map((value) => Math.round(10 * value) / 10)),
);
console.log(
  failures.length === 0
    ? "\nEvery answer stands once, in order, and was billed once."
    : failures.slice(0, 20),
);
process.exitCode = Number(failures.length > 0);

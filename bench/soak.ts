// `npm run bench:soak`: mixed traffic from many devices. It fails on an error, on a lost or doubly
// billed answer, and on memory that goes on growing.
import { createClient, type UserClient } from "../lib/client/index.ts";
import { randomIndex } from "../lib/math/random.ts";
import { SIZES } from "./latency/sizes.ts";
import { World } from "./latency/world.ts";
import { startMeter } from "./memory/meter.ts";
import { printMachine, printTable } from "./report.ts";

const USERS = 1000;
const AT_ONCE = 32;
const PHASES = 10;
/** The first argument sets another, for a shorter run. */
const CALLS_PER_PHASE = Number(process.argv[2] ?? 5000);
/** Over the second half, by which time erasures balance answers, and the cached histories are steady. */
const MOST_GROWTH = 1.05;

interface Device {
  readonly id: string;
  readonly user: UserClient;
  /** The ids of the answers that should stand. */
  standing: string[];
}

const meter = await startMeter();
const world = new World(SIZES[0], String(Date.now()));
const { random, items, attributes } = world;
const [url, model] = [meter.url(), world.modelId()];
const server = createClient({ url, key: meter.key, retries: 0 });
const pick = <T>(list: readonly T[]): T => list[randomIndex(list.length, random)];
let sent = 0;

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
  [8, (device) => device.user.erase().then(() => device.standing.splice(0))],
];
const MIX = CALLS.flatMap(([share, call]) => Array<typeof call>(share).fill(call));

function createDevice(id: string): Device {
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
try {
  await world.install(meter.send);
  const billedBefore = (await server.call("GET /v1/usage")).total.answers;
  const devices = Array.from({ length: USERS }, (_, index) => createDevice(`device${index}`));
  const lanes = Object.values(Object.groupBy(devices, (_, index) => index % AT_ONCE)) as Device[][];
  for (let phase = 1; phase <= PHASES; phase++) {
    let left = CALLS_PER_PHASE;
    const run = async (lane: Device[]): Promise<void> => {
      while (left-- > 0) await pick(MIX)(pick(lane)).catch((error) => failures.push(String(error)));
    };
    const path = { model };
    const { megabytes } = await meter.measure(() =>
      Promise.all([
        ...lanes.map(run),
        server.call("POST /v1/models/{model}/items", {
          path,
          body: [{ ...pick(items), meta: random() }],
        }),
        server.call("POST /v1/models/{model}/population", { path }),
      ]),
    );
    const atRest = await meter.measure(async () => {});
    rows.push([phase * CALLS_PER_PHASE, sent, failures.length, megabytes, atRest.megabytes]);
  }
  for (const { id: user, standing } of devices) {
    const { answers } = await server.call("GET /v1/models/{model}/users/{user}/export", {
      path: { model, user },
    });
    if (answers.map(({ id }) => id).join() !== standing.join())
      failures.push(`${user} has other answers`);
  }
  const billed = (await server.call("GET /v1/usage")).total.answers - billedBefore;
  if (billed !== sent) failures.push(`${billed} answers were billed, and ${sent} sent`);
  if (rows[PHASES - 1][4] > MOST_GROWTH * rows[PHASES / 2 - 1][4])
    failures.push("Memory goes on growing");
} finally {
  await meter.stop();
}
printMachine();
printTable(
  `${USERS} users, ${AT_ONCE} at a time`,
  ["Calls", "Answers", "Errors", "Peak MB", "MB at rest"],
  rows.map((row) => row.map((value) => Math.round(10 * value) / 10)),
);
console.log(
  failures.length === 0
    ? "\nEvery answer stands once, in order, and was billed once."
    : failures.slice(0, 20),
);
process.exitCode = Number(failures.length > 0);

// `npm run bench:rates [-- --flood TEXT]`: what heavy requests take and are charged. With `--flood`, also
// what another project sees while those whose names hold the text are sent as fast as the rate allows.
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { times, uploadItems } from "../memory/inputs.ts";
import { printMachine, printTable, quantile } from "../report.ts";
import { type Reply, startService } from "../service.ts";
import { type Case, drawCases, type Request } from "./cases.ts";

const { values: flags } = parseArgs({ options: { flood: { type: "string", multiple: true } } });

const DEFAULT_RATE = 500;
/** The first of a request's runs warm it up. A slow one stops early. */
const RUNS = { most: 30, milliseconds: 1500 };
const FLOOD = { users: 2, milliseconds: 15_000, pause: 50 };
const QUIET_MILLISECONDS = 3000;
/** Between the other project's requests: one straight after another, and fifty a second. */
const GAPS = [0, 20];

const service = await startService();
const as = (bearer: string) => ({ Authorization: `Bearer ${bearer}` });
const admin = <Body>(method: string, path: string, body: object) =>
  service.send<Body>(method, `/v1/projects${path}`, body, as(service.adminKey));

async function install({ definition, items, layout, history }: Case) {
  const { id, key } = await admin<{ id: string; key: string }>("POST", "", {
    name: "rates",
    rateLimit: 1e9,
  });
  const send: typeof service.send = (method, path, body) =>
    service.send(method, path, body, as(key));
  await send("PUT", "/v1/models/m", definition);
  await uploadItems(send, "/v1/models/m", items);
  if (layout) await send("PUT", "/v1/models/m/layouts/l", layout);
  const addUser = async (user: string): Promise<string> => {
    if (history.length > 0) await send("POST", `/v1/models/m/users/${user}/answers`, history);
    return (await send<{ token: string }>("POST", "/v1/tokens", { model: "m", user })).token;
  };
  await addUser("u");
  return { id, key, addUser };
}

function call(
  bearer: string,
  user: string,
  [, route, draw]: Request,
  turn: number,
): Promise<Reply> {
  const body = JSON.stringify(draw(turn));
  return service.call(
    body ? "POST" : "GET",
    `/v1/models/m/users/${user}/${route}`,
    body,
    as(bearer),
  );
}

/** With a key, since a token would be refused. The work and its charge are the same. */
async function measure(key: string, request: Request) {
  const runs: { cpu: number; cost: number; status: number }[] = [];
  for (let spent = 0; runs.length < RUNS.most && (runs.length < 1 || spent < RUNS.milliseconds); ) {
    const { headers, status } = await call(key, "u", request, runs.length);
    const [waited, total] = (String(headers["server-timing"]).match(/(?<==)[\d.]+/g) ?? []).map(
      Number,
    );
    runs.push({ cpu: total - waited, cost: Number(headers["rather-cost"] ?? 1), status });
    spent += total;
  }
  const warm = runs.slice(runs.length / 2);
  const cpu = warm.reduce((total, run) => total + run.cpu, 0) / warm.length;
  return { ...warm[warm.length - 1], cpu };
}

/** The p95 of a usual ranking, each timed from when it was due. */
async function watch(key: string, gap: number, milliseconds: number): Promise<number> {
  const waits: number[] = [];
  for (let due = performance.now(), end = due + milliseconds; due < end; ) {
    await call(key, "u", ["", "rank", () => ({ limit: 10 })], 0);
    waits.push(performance.now() - due);
    due = gap ? due + gap : performance.now();
    if (due > performance.now())
      due = await setTimeout(due - performance.now()).then(() => performance.now());
  }
  return quantile(waits, 0.95);
}

async function flood(each: Case, request: Request, otherKey: string): Promise<string[]> {
  const { id, addUser } = await install(each);
  const tokens = await Promise.all(times(FLOOD.users, (user) => addUser(`${user}`)));
  await admin("PATCH", `/${id}`, { rateLimit: DEFAULT_RATE });
  const watchAll = (time: number) => Promise.all(GAPS.map((gap) => watch(otherKey, gap, time)));
  const quiet = await watchAll(QUIET_MILLISECONDS);
  const end = performance.now() + FLOOD.milliseconds;
  let served = 0;
  const sending = tokens.map(async (token, user) => {
    for (let turn = 0; performance.now() < end; turn++) {
      if ((await call(token, `${user}`, request, turn)).status !== 429) served++;
      else await setTimeout(FLOOD.pause);
    }
  });
  const [busy] = await Promise.all([watchAll(FLOOD.milliseconds), ...sending]);
  const ratios = busy.map(
    (p95, at) => `${quiet[at].toFixed(1)} → ${p95.toFixed(1)} (${(p95 / quiet[at]).toFixed(1)}×)`,
  );
  return [request[0], String(served), ...ratios];
}

const [charges, floods]: unknown[][][] = [[], []];
try {
  const cases = drawCases();
  const other = await install(cases[0]);
  for (let round = 0; round < 5; round++)
    await measure((await install(cases[0])).key, cases[0].requests[1]);
  let usual = 0;
  for (const each of cases) {
    const chosen = each.requests.filter(([name]) =>
      flags.flood?.some((text) => name.includes(text)),
    );
    for (const request of chosen) floods.push(await flood(each, request, other.key));
    const { key } = flags.flood ? { key: "" } : await install(each);
    for (const request of key ? each.requests : []) {
      const { cpu, cost, status } = await measure(key, request);
      usual ||= cpu;
      charges.push([
        request[0],
        status,
        cpu.toFixed(1),
        Math.round(cpu / usual),
        cost,
        (cpu / cost).toFixed(2),
      ]);
      console.error(charges.at(-1)?.join(" | "));
    }
  }
} finally {
  await service.stop();
}
printMachine();
if (flags.flood)
  printTable(
    "Another project's p95 in ms, quiet → during the flood",
    ["Request", "Served", "Back to back", "Fifty a second"],
    floods,
  );
else
  printTable(
    "Work and its charge",
    ["Request", "Status", "CPU ms", "× usual", "Counts as", "ms for each"],
    charges,
  );

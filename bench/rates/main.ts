// `npm run bench:rates [-- --flood TEXT --users 4]`: what heavy requests take and are charged. With `--flood`,
// what another project sees while users send those whose names hold the text as fast as the rate allows.
import { parseArgs } from "node:util";
import { times, uploadItems } from "../memory/inputs.ts";
import { printMachine, printTable } from "../report.ts";
import { type Reply, startService } from "../service.ts";
import { type Case, drawCases, type Request } from "./cases.ts";
import { flood, watchQuiet } from "./flood.ts";

const { values: flags } = parseArgs({
  options: { flood: { type: "string", multiple: true }, users: { type: "string", default: "4" } },
});

const DEFAULT_RATE = 500;
/** The first of a request's runs warm it up. A slow one stops early. */
const RUNS = { most: 30, milliseconds: 1500 };
/** What the other project sends. Its code is compiled before its quiet time is taken. */
const RANKING: Request = ["", "rank", () => ({ limit: 10 })];
const WARM_UP = 1000;

const service = await startService();
const as = (bearer: string) => ({ Authorization: `Bearer ${bearer}` });
const admin = <Body>(method: string, path: string, body: object) =>
  service.send<Body>(method, `/v1/projects${path}`, body, as(service.adminKey));

async function install({ definition, items, layout, history }: Case) {
  const { id, key } = await admin<{ id: string; key: string }>("POST", "", {
    name: "rates",
    rateLimit: 1e9,
    dailyAllowance: null,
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

/** Gives what sends the request of a turn. One that is sent again is not drawn again. */
function caller(bearer: string, user: string, [, route, draw]: Request) {
  let last: { turn: number; body?: string } = { turn: -1 };
  return (turn: number): Promise<Reply> => {
    if (last.turn !== turn) last = { turn, body: JSON.stringify(draw(turn)) };
    const path = `/v1/models/m/users/${user}/${route}`;
    return service.call(last.body ? "POST" : "GET", path, last.body, as(bearer));
  };
}

/** With a key, since a token would be refused. The work and its charge are the same. */
async function measure(key: string, request: Request) {
  const runs: { cpu: number; cost: number; status: number }[] = [];
  for (let spent = 0; runs.length < RUNS.most && (runs.length < 1 || spent < RUNS.milliseconds); ) {
    const { headers, status } = await caller(key, "u", request)(runs.length);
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

async function measureFlood(
  each: Case,
  request: Request,
  otherKey: string,
  quiet: number,
): Promise<string[]> {
  const { id, addUser } = await install(each);
  const tokens: string[] = [];
  for (const user of times(Number(flags.users), String)) tokens.push(await addUser(user));
  await admin("PATCH", `/${id}`, { rateLimit: DEFAULT_RATE });
  const { seconds, perSecond, steady, whole, longest } = await flood(
    tokens.map((token, user) => caller(token, `${user}`, request)),
    caller(otherKey, "u", RANKING),
  );
  const ratios = [steady, whole].map((p95) => `${(p95 / quiet).toFixed(1)}×`);
  const row = [
    request[0],
    seconds.toFixed(0),
    String(Number(perSecond.toPrecision(2))),
    quiet.toFixed(1),
    ...ratios,
    longest.toFixed(0),
  ];
  console.error(row.join(" | "));
  return row;
}

const [charges, floods]: unknown[][][] = [[], []];
try {
  const cases = drawCases();
  const other = await install(cases[0]);
  for (let round = 0; round < 5; round++)
    await measure((await install(cases[0])).key, cases[0].requests[1]);
  for (let turn = 0; turn < WARM_UP; turn++) await caller(other.key, "u", RANKING)(turn);
  const quiet = flags.flood ? await watchQuiet(caller(other.key, "u", RANKING)) : 0;
  let usual = 0;
  for (const each of cases) {
    const chosen = each.requests.filter(([name]) =>
      flags.flood?.some((text) => name.includes(text)),
    );
    for (const request of chosen) floods.push(await measureFlood(each, request, other.key, quiet));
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
    "Another project's p95, at fifty rankings a second",
    ["Request", "Seconds", "Served a second", "Quiet ms", "Steady", "With the burst", "Longest ms"],
    floods,
  );
else
  printTable(
    "Work and its charge",
    ["Request", "Status", "CPU ms", "× usual", "Counts as", "ms for each"],
    charges,
  );

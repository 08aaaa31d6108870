// Timing one operation through each interface, warm and cold.
import { createClient } from "../../lib/client/index.ts";
import { CSV, type Service } from "../service.ts";
import type { Operation } from "./operations.ts";
import { LEARNERS, type World } from "./world.ts";

const FEWEST_ROUNDS = 3;
const COLD_ROUNDS = 5;

export interface Timings {
  readonly library: number[];
  readonly http: number[];
  readonly client: number[];
  readonly bare: number[];
  /** The request's time in the Worker, less its waits for D1. */
  readonly cpu: number[];
  readonly rows: { read: number; written: number }[];
}

/** Waits out the write that follows the reply before, so that no operation pays for another. */
export async function time({ send }: Service, task: () => unknown): Promise<number> {
  await send("GET", "/bare/settle");
  const start = performance.now();
  await task();
  return performance.now() - start;
}

export async function measureWarm(
  service: Service,
  world: World,
  operation: Operation,
): Promise<Timings> {
  const { send, call, key, url } = service;
  const client = createClient({ url: url(), key, retries: 0 });
  const rounds = Math.max(FEWEST_ROUNDS, world.size.rounds * (operation.share ?? 1));
  const timings: Timings = { library: [], http: [], client: [], bare: [], cpu: [], rows: [] };
  for (let count = -Math.ceil(rounds / 3); count < rounds; count++) {
    if (count === 0) for (const list of Object.values(timings)) list.length = 0;
    const user = await world.addUser(send, operation.learner);
    const round = operation.round(world, user);
    const [method, path, body] = round.http();
    const isFile = typeof body === "string";
    const text = isFile ? body : JSON.stringify(body);
    const measured = async (): Promise<void> => {
      const reply = await call(method, path, text, isFile ? CSV : {});
      if (reply.status !== 200) throw new Error(`${method} ${path}: ${reply.text}`);
      const [waited, total] = String(reply.headers["server-timing"]).match(/(?<==)[\d.]+/g) ?? [];
      timings.cpu.push(Number(total) - Number(waited));
    };
    timings.http.push(await time(service, measured));
    timings.client.push(await time(service, round.client(client)));

    const [, , recordedBody] = round.http();
    await send(method, path, recordedBody, { Record: "1" });
    await send("GET", "/bare/settle");
    timings.rows.push(await send("GET", "/bare/rows"));
    if (operation.appends) await send("POST", `/bare/rewind/${user.id}`);
    timings.bare.push(await time(service, () => send(method, "/bare/replay", recordedBody)));
    timings.library.push(await time(service, round.library()));
  }
  return timings;
}

/** Each time is the first request of a new isolate, with no compiled code and nothing in memory. */
export async function measureCold(
  service: Service,
  world: World,
  operations: readonly Operation[],
): Promise<Map<Operation, number[]>> {
  const times = new Map(operations.map((operation) => [operation, [] as number[]]));
  for (const learner of LEARNERS) {
    const own = operations.filter((operation) => operation.learner === learner);
    for (let left = Math.min(COLD_ROUNDS, world.size.rounds); left > 0; left--) {
      const copies = await service.startCopies(own.length);
      for (const [index, operation] of own.entries()) {
        const [method, path, body] = operation
          .round(world, await world.addUser(service.send, learner))
          .http();
        const sending = () => service.send(method, path, body, copies[index]);
        times.get(operation)?.push(await time(service, sending));
      }
    }
  }
  await service.startCopies(0);
  return times;
}

// The service in workerd, with a measure of its isolate's peak memory. That is V8's heap, array
// buffers and external strings, as they stand after full collections. It misses garbage that has
// yet to be collected, workerd's own buffers for bodies, and a rise and fall between two collections.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { readD1Migrations } from "@cloudflare/vitest-plugin";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { unstable_readConfig as readConfig } from "wrangler";
import type { Service } from "../service.ts";
import { TRACE_FLAGS, Trace } from "./trace.ts";

export interface Reply {
  readonly status: number;
  readonly text: string;
}

export interface Measured<Result> {
  readonly result: Result;
  /** Of 2^20 bytes, with the app's code and what the isolate already remembered. */
  readonly megabytes: number;
  /** Less the collections. Counting allocations still adds some. */
  readonly milliseconds: number;
}

type Headers = Record<string, string>;

export interface Meter extends Pick<Service, "send" | "stop"> {
  /** Unlike `send`, takes any text and gives any status. */
  readonly call: (method: string, path: string, body?: string, headers?: Headers) => Promise<Reply>;
  readonly measure: <Result>(run: () => Promise<Result>) => Promise<Measured<Result>>;
  /** Leaves the isolate as if it had just started. */
  readonly forget: () => Promise<unknown>;
}

export const CSV = { "Content-Type": "text/csv" };

/** For workerd's output to cross its pipe. */
const PIPE_MILLISECONDS = 30;

async function launch(adminKey: string, trace: Trace): Promise<Miniflare> {
  const folder = mkdtempSync(join(tmpdir(), "rather-"));
  execFileSync("wrangler", ["deploy", "bench/memory/worker.ts", "--dry-run", "--outdir", folder]);
  const script = readFileSync(join(folder, "worker.js"), "utf8");
  rmSync(folder, { recursive: true });
  process.env.MINIFLARE_WORKERD_V8_FLAGS = TRACE_FLAGS.join(" ");
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      script,
      modules: true,
      bindings: { ADMIN_KEY: adminKey, LOG: "failures" },
      d1Databases: ["DB"],
      compatibilityDate: readConfig({}).compatibility_date,
      handleStructuredLogs: ({ level, message }) =>
        level === "error" ? console.error(message) : trace.read(message),
    }),
  );
  const db = await miniflare.getD1Database("DB");
  delete process.env.MINIFLARE_WORKERD_V8_FLAGS;
  const queries = (await readD1Migrations("migrations")).flatMap((each) => each.queries);
  await db.batch(queries.map((query) => db.prepare(query)));
  return miniflare;
}

export async function startMeter(): Promise<Meter> {
  const trace = new Trace();
  let key: string = randomUUID();
  const miniflare = await launch(key, trace);
  const origin = await miniflare.ready;
  const call: Meter["call"] = (method, path, body, more) =>
    new Promise((resolve, reject) => {
      const headers = {
        Authorization: `Bearer ${key}`,
        "Content-Type": "application/json",
        ...more,
      };
      request(new URL(path, origin), { method, headers, agent: false }, (response) =>
        text(response).then((text) => resolve({ status: response.statusCode ?? 0, text }), reject),
      )
        .on("error", reject)
        .end(body);
    });
  const send: Meter["send"] = async (method, path, body) => {
    const { status, text } = await (typeof body === "string"
      ? call(method, path, body, CSV)
      : call(method, path, JSON.stringify(body)));
    if (status >= 300) throw new Error(`${method} ${path}: ${text}`);
    return JSON.parse(text || "null");
  };
  const collect = async (): Promise<void> => {
    await call("GET", "/collect");
    await setTimeout(PIPE_MILLISECONDS);
  };
  const measure: Meter["measure"] = async (run) => {
    await collect();
    Object.assign(trace, { peakBytes: 0, pausedMilliseconds: 0 });
    const start = performance.now();
    const result = await run();
    const elapsed = performance.now() - start;
    const milliseconds = Math.max(0, elapsed - trace.pausedMilliseconds);
    await collect();
    if (trace.peakBytes === 0) throw new Error("V8's trace has changed its form: see trace.ts.");
    return { result, megabytes: trace.peakBytes / 2 ** 20, milliseconds };
  };
  ({ key } = await send<{ key: string }>("POST", "/v1/projects", {
    name: "bench",
    rateLimit: 1e6,
  }));
  const forget = (): Promise<Reply> => call("GET", "/forget");
  return { send, call, measure, forget, stop: () => miniflare.dispose() };
}

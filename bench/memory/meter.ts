// The service in workerd, with a measure of its isolate's peak memory. That is V8's heap, array
// buffers and external strings, as they stand after full collections. It misses garbage that has
// yet to be collected, workerd's own buffers for bodies, and a rise and fall between two collections.
import { setTimeout } from "node:timers/promises";
import { type Service, startService } from "../service.ts";
import { TRACE_FLAGS, Trace } from "./trace.ts";

export interface Measured<Result> {
  readonly result: Result;
  /** Of 2^20 bytes, with the app's code and what the isolate already remembered. */
  readonly megabytes: number;
  /** Less the collections. Counting allocations still adds some. */
  readonly milliseconds: number;
}

export interface Meter extends Service {
  readonly measure: <Result>(run: () => Promise<Result>) => Promise<Measured<Result>>;
  /** Leaves the isolate as if it had just started. */
  readonly forget: () => Promise<unknown>;
}

/** For workerd's output to cross its pipe. */
const PIPE_MILLISECONDS = 30;

export async function startMeter(
  entry = "bench/memory/worker.ts",
  v8Flags = TRACE_FLAGS,
): Promise<Meter> {
  const trace = new Trace();
  const service = await startService(entry, {
    v8Flags,
    onLog: (line) => trace.read(line),
  });
  const { call } = service;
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
  return { ...service, measure, forget: () => call("GET", "/forget") };
}

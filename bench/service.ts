// The deployed bundle in miniflare, on loopback. `wrangler dev` would add its proxy to each request.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { Agent, type IncomingHttpHeaders, request } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { json } from "node:stream/consumers";
import { readD1Migrations } from "@cloudflare/vitest-plugin";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { unstable_readConfig as readConfig } from "wrangler";

export interface Extras {
  readonly headers?: Record<string, string>;
  readonly onHeaders?: (headers: IncomingHttpHeaders) => void;
}

/** A string body is sent as CSV. */
export type Send = <Reply>(
  method: string,
  path: string,
  body?: unknown,
  extras?: Extras,
) => Promise<Reply>;

export interface Service {
  /** With the key of a new project. */
  readonly send: Send;
  readonly key: string;
  readonly miniflare: Miniflare;
  /** Restarts workerd with more copies of the Worker. Gives the headers that reach each of them. */
  readonly startCopies: (count: number) => Promise<Record<string, string>[]>;
  readonly stop: () => Promise<void>;
}

function bundle(entry: string): string {
  const folder = mkdtempSync(join(tmpdir(), "rather-"));
  execFileSync("wrangler", ["deploy", entry, "--dry-run", "--outdir", folder]);
  const script = readFileSync(join(folder, basename(entry).replace(/ts$/, "js")), "utf8");
  rmSync(folder, { recursive: true });
  return script;
}

/** `node:http`, because `fetch` would add more time than some routes take. */
function sender(origin: () => URL, key: string): Send {
  const agent = new Agent({ keepAlive: true });
  return <Reply>(method: string, path: string, body?: unknown, extras: Extras = {}) =>
    new Promise<Reply>((resolve, reject) => {
      const isFile = typeof body === "string";
      const type = isFile ? "text/csv" : "application/json";
      const headers = { Authorization: `Bearer ${key}`, "Content-Type": type, ...extras.headers };
      request(new URL(path, origin()), { method, headers, agent }, async (response) => {
        const reply = response.statusCode === 204 ? void response.resume() : await json(response);
        extras.onHeaders?.(response.headers);
        if ((response.statusCode ?? 500) < 300) resolve(reply as Reply);
        else reject(new Error(`${method} ${path}: ${JSON.stringify(reply)}`));
      })
        .on("error", reject)
        .end(isFile ? body : JSON.stringify(body));
    });
}

/** With the settings of wrangler.toml. The request log is written, and then thrown away. */
export async function startService(
  entry = "functions/index.ts",
  inspectorPort?: number,
): Promise<Service> {
  const adminKey = randomUUID();
  const config = readConfig({});
  const worker = {
    modules: true as const,
    script: bundle(entry),
    compatibilityDate: config.compatibility_date,
    d1Databases: ["DB"],
    ratelimits: Object.fromEntries(config.ratelimits.map(({ name, ...limit }) => [name, limit])),
    bindings: { ...(config.vars as Record<string, string>), ADMIN_KEY: adminKey },
  };
  const withWorkers = (names: readonly string[]) =>
    convertV4MiniflareOptions({
      inspectorPort,
      handleStructuredLogs: ({ level, message }) => level === "error" && console.error(message),
      workers: ["rather", ...names].map((name) => ({ ...worker, name })),
    });
  const miniflare = new Miniflare(withWorkers([]));
  let origin = await miniflare.ready;
  const db = await miniflare.getD1Database("DB");
  for (const { queries } of await readD1Migrations("migrations")) {
    await db.batch(queries.map((query) => db.prepare(query)));
  }
  const settings = { name: "bench", rateLimit: 1e6 };
  const { key } = await sender(() => origin, adminKey)<{ key: string }>(
    "POST",
    "/v1/projects",
    settings,
  );
  const startCopies = async (count: number): Promise<Record<string, string>[]> => {
    const names = Array.from({ length: count }, (_, index) => `copy${index}`);
    await miniflare.setOptions(withWorkers(names));
    origin = await miniflare.ready;
    return names.map((name) => ({ "MF-Route-Override": name }));
  };
  return {
    send: sender(() => origin, key),
    key,
    miniflare,
    startCopies,
    stop: () => miniflare.dispose(),
  };
}

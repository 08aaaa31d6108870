// The deployed bundle in miniflare, on loopback. `wrangler dev` would add its proxy to each request.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { Agent, type IncomingHttpHeaders, request } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { readD1Migrations } from "@cloudflare/vitest-plugin";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { unstable_readConfig as readConfig } from "wrangler";

type Headers = Record<string, string>;

export const CSV = { "Content-Type": "text/csv" };

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
}

/** A string body goes as CSV. Throws unless the request succeeds. */
export type Send = <Body>(
  method: string,
  path: string,
  body?: unknown,
  headers?: Headers,
) => Promise<Body>;

export interface Service {
  readonly url: () => string;
  /** Of a new project, whose rate limit is out of the way. */
  readonly key: string;
  readonly adminKey: string;
  readonly send: Send;
  /** Unlike `send`, takes any text and gives any status. */
  readonly call: (method: string, path: string, body?: string, headers?: Headers) => Promise<Reply>;
  /** Restarts workerd with more copies of the Worker. Gives the headers that reach each of them. */
  readonly startCopies: (count: number) => Promise<Headers[]>;
  readonly stop: () => Promise<void>;
}

interface ServiceOptions {
  readonly v8Flags?: readonly string[];
  /** Given each line that workerd prints, other than errors. */
  readonly onLog?: (line: string) => void;
}

function bundle(entry: string): string {
  const folder = mkdtempSync(join(tmpdir(), "rather-"));
  execFileSync("wrangler", ["deploy", entry, "--dry-run", "--outdir", folder], { stdio: "pipe" });
  const script = readFileSync(join(folder, basename(entry).replace(/ts$/, "js")), "utf8");
  rmSync(folder, { recursive: true });
  return script;
}

/** `node:http`, because `fetch` would add more time than some routes take. */
function connect(url: () => string, key: string): Pick<Service, "call" | "send"> {
  // Under workerd's own five seconds, so that it never closes a socket that is about to be used.
  const agent = new Agent({ keepAlive: true, timeout: 2000 });
  const call: Service["call"] = (method, path, body, more) =>
    new Promise((resolve, reject) => {
      const headers = {
        Authorization: `Bearer ${key}`,
        "Content-Type": "application/json",
        ...more,
      };
      request(new URL(path, url()), { method, headers, agent }, (response) => {
        const { statusCode: status = 0, headers } = response;
        text(response).then((text) => resolve({ status, headers, text }), reject);
      })
        .on("error", reject)
        .end(body);
    });
  const send: Send = async (method, path, body, headers) => {
    const reply = await (typeof body === "string"
      ? call(method, path, body, { ...CSV, ...headers })
      : call(method, path, JSON.stringify(body), headers));
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.text}`);
    return JSON.parse(reply.text || "null");
  };
  return { call, send };
}

/** With the settings of wrangler.toml, so each request writes its log line. */
export async function startService(
  entry = "functions/index.ts",
  { v8Flags = [], onLog }: ServiceOptions = {},
): Promise<Service> {
  const adminKey = randomUUID();
  const config = readConfig({});
  const limits = config.ratelimits.map(({ name, ...limit }: { name: string }) => [name, limit]);
  const worker = {
    modules: true,
    script: bundle(entry),
    compatibilityDate: config.compatibility_date,
    d1Databases: ["DB"],
    ratelimits: Object.fromEntries(limits),
    bindings: { ...(config.vars as Headers), ADMIN_KEY: adminKey },
  };
  const withCopies = (names: readonly string[]) =>
    convertV4MiniflareOptions({
      handleStructuredLogs: ({ level, message }) =>
        level === "error" ? console.error(message) : onLog?.(message),
      workers: ["rather", ...names].map((name) => ({ ...worker, name })),
    });
  process.env.MINIFLARE_WORKERD_V8_FLAGS = v8Flags.join(" ");
  const miniflare = new Miniflare(withCopies([]));
  let origin = await miniflare.ready;
  delete process.env.MINIFLARE_WORKERD_V8_FLAGS;
  const url = (): string => origin.href;
  const db = await miniflare.getD1Database("DB");
  const queries = (await readD1Migrations("migrations")).flatMap((each) => each.queries);
  await db.batch(queries.map((query) => db.prepare(query)));
  const settings = { name: "bench", rateLimit: 1e6 };
  const { key } = await connect(url, adminKey).send<{ key: string }>(
    "POST",
    "/v1/projects",
    settings,
  );
  const startCopies = async (count: number): Promise<Headers[]> => {
    const names = Array.from({ length: count }, (_, index) => `copy${index}`);
    await miniflare.setOptions(withCopies(names));
    origin = await miniflare.ready;
    return names.map((name) => ({ "MF-Route-Override": name }));
  };
  return { ...connect(url, key), url, key, adminKey, startCopies, stop: () => miniflare.dispose() };
}

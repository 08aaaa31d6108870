// The deployed bundle in miniflare, on loopback. `wrangler dev` would add its proxy to each request.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { json } from "node:stream/consumers";
import { readD1Migrations } from "@cloudflare/vitest-plugin";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { unstable_readConfig as readConfig } from "wrangler";

export type Send = <Reply>(method: string, path: string, body?: unknown) => Promise<Reply>;

export interface Service {
  /** With the key of a new project. */
  readonly send: Send;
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
function sender(origin: URL, key: string): Send {
  const agent = new Agent({ keepAlive: true });
  const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
  return <Reply>(method: string, path: string, body?: unknown) =>
    new Promise<Reply>((resolve, reject) => {
      request(new URL(path, origin), { method, headers, agent }, async (response) => {
        const reply = await json(response);
        if ((response.statusCode ?? 500) < 300) resolve(reply as Reply);
        else reject(new Error(`${method} ${path}: ${JSON.stringify(reply)}`));
      })
        .on("error", reject)
        .end(JSON.stringify(body));
    });
}

export async function startService(entry = "functions/index.ts"): Promise<Service> {
  const adminKey = randomUUID();
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      modules: true,
      script: bundle(entry),
      compatibilityDate: readConfig({}).compatibility_date,
      d1Databases: ["DB"],
      bindings: { ADMIN_KEY: adminKey },
      handleStructuredLogs: ({ level, message }) => level === "error" && console.error(message),
    }),
  );
  const origin = await miniflare.ready;
  const db = await miniflare.getD1Database("DB");
  for (const { queries } of await readD1Migrations("migrations")) {
    await db.batch(queries.map((query) => db.prepare(query)));
  }
  const project = await sender(origin, adminKey)<{ key: string }>("POST", "/v1/projects", {
    name: "bench",
    rateLimit: 1e6,
  });
  return { send: sender(origin, project.key), stop: () => miniflare.dispose() };
}

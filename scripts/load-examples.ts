import { getPlatformProxy } from "wrangler";
import { EXAMPLES } from "../examples/index.ts";
import { app } from "../functions/app.ts";
import type { Bindings } from "../functions/http/env.ts";

/**
 * Puts the examples that it lacks into the example project of the local database, and gives that
 * project's key. It calls the app in this process, so they are there before the server first answers.
 */
export async function loadExamples(knownKey: string | undefined): Promise<string> {
  const { env, ctx, dispose } = await getPlatformProxy<Bindings>({ remoteBindings: false });
  const call = async (
    key: string | undefined,
    method: string,
    path: string,
    body?: unknown,
  ): Promise<Response> => {
    const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
    const response = await app.request(
      `/v1${path}`,
      { method, headers, body: JSON.stringify(body) },
      env,
      ctx,
    );
    if (response.ok || method === "GET") return response;
    throw new Error(`Could not load the examples: ${await response.text()}`);
  };
  try {
    const { key } =
      knownKey && (await call(knownKey, "GET", "/models")).ok
        ? { key: knownKey }
        : await (await call(env.ADMIN_KEY, "POST", "/projects", { name: "Examples" })).json<{
            key: string;
          }>();
    for (const [id, { model, items, layouts = {} }] of Object.entries(EXAMPLES)) {
      if ((await call(key, "GET", `/models/${id}`)).ok) continue;
      await call(key, "PUT", `/models/${id}`, model);
      await call(key, "POST", `/models/${id}/items`, items);
      for (const [name, layout] of Object.entries(layouts))
        await call(key, "PUT", `/models/${id}/layouts/${name}`, layout);
    }
    return key;
  } finally {
    await dispose();
  }
}

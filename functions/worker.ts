// `rather/worker`: the service, to deploy whole or to mount in another Worker.
import { app } from "./app.ts";
import type { Bindings } from "./http/env.ts";
import worker from "./index.ts";

export type { Bindings };
export { app };
export default worker;

export const { scheduled } = worker;

export type Handler = (
  request: Request,
  env: Bindings,
  execution: { waitUntil(promise: Promise<unknown>): void },
) => Promise<Response>;

/** The two replies that name a path of the service. */
async function addPrefix(prefix: string, path: string, response: Response): Promise<Response> {
  const link = response.headers.get("Link");
  if (link)
    response.headers.set(
      "Link",
      link.replaceAll("</", () => `<${prefix}/`),
    );
  if (path !== "/openapi.json" || response.status !== 200 || !response.body) return response;
  const document = await response.json<object>();
  return new Response(JSON.stringify({ ...document, servers: [{ url: prefix }] }), response);
}

/**
 * Serves the API under a path such as `/rather`. It takes a plain request, and not a Hono context,
 * so it shares no middleware, variable or error handler with the host, nor a version of Hono.
 */
export function mount(prefix: string): Handler {
  if (!/^(\/[\w.~-]+)+$/.test(prefix))
    throw new TypeError(`The prefix must be a path such as "/rather", not "${prefix}".`);
  return async (request, env, execution) => {
    const url = new URL(request.url);
    if (!`${url.pathname}/`.startsWith(`${prefix}/`))
      throw new TypeError(`Rather is mounted at ${prefix}, and was given a request outside it.`);
    url.pathname = url.pathname.slice(prefix.length);
    const response = await app.fetch(new Request(url, request), env, execution as ExecutionContext);
    return addPrefix(prefix, url.pathname, response);
  };
}

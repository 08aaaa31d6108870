// The app for meter.ts, without worker.ts's count of every array, of which a fit makes millions.
import type { Bindings } from "../../functions/http/env.ts";
import worker from "../../functions/index.ts";
import { cacheShare, forgetAll } from "../../lib/store/cache.ts";

/** From `--expose-gc`. */
declare function gc(): void;

/** V8's reports are buffered 4 KB at a time, which these fill. */
const COLLECTIONS_TO_FLUSH = 4;

export default {
  fetch: (request, env, context) => {
    const { pathname } = new URL(request.url);
    // A log line could land in the middle of one of V8's.
    if (pathname.startsWith("/v1/"))
      return worker.fetch(request, { ...env, LOG: "failures" }, context);
    if (pathname === "/forget") forgetAll();
    for (let count = 0; count < COLLECTIONS_TO_FLUSH; count++) gc();
    return Response.json({ cacheShare: cacheShare() });
  },
} satisfies ExportedHandler<Bindings>;

// The app for bench/memory/meter.ts, without that folder's count of every array, of which a fit makes millions.
import type { Bindings } from "../../functions/http/env.ts";
import worker from "../../functions/index.ts";

/** From `--expose-gc`. */
declare function gc(): void;

/** V8's reports are buffered 4 KB at a time, which these fill. */
const COLLECTIONS_TO_FLUSH = 4;

export default {
  fetch: (request, env, context) => {
    if (new URL(request.url).pathname !== "/collect")
      return worker.fetch(request, { ...env, LOG: "failures" }, context);
    for (let count = 0; count < COLLECTIONS_TO_FLUSH; count++) gc();
    return Response.json({});
  },
} satisfies ExportedHandler<Bindings>;

import { app } from "./app.ts";
import type { Bindings } from "./http/env.ts";
import { refitDueModels } from "./refit.ts";

export default { fetch: app.fetch, scheduled: refitDueModels } satisfies ExportedHandler<Bindings>;

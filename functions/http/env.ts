import type { Context } from "hono";
import type { Database } from "../../lib/store/database.ts";
import type { StoredModel } from "../../lib/store/models.ts";
import type { Scope } from "../../lib/store/scope.ts";

export interface Bindings {
  readonly DB: D1Database;
  readonly ADMIN_KEY?: string;
}

export interface Env {
  Bindings: Bindings;
  Variables: {
    db: Database;
    /** Each of these is set by the access rule of the same name, in access.ts. */
    project: string;
    model: StoredModel;
    user: Scope;
  };
}

export type AppContext = Context<Env>;

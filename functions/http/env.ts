import type { Context } from "hono";
import type { Cluster, DatabaseBindings } from "../../lib/store/shards/cluster.ts";
import type { Meter } from "./rates.ts";

/** As listed in docs/deployment.md. */
export interface Bindings extends DatabaseBindings {
  readonly ADMIN_KEY?: string;
  readonly RATE_LIMITER?: RateLimit;
  readonly PRICE_PER_1000_ANSWERS?: string | number;
  readonly CURRENCY?: string;
  readonly LOG?: string;
}

export interface Env {
  Bindings: Bindings;
  Variables: {
    requestId: string;
    cluster: Cluster;
    meter: Meter;
    /** The id of the project that the request is about, once that is known. */
    project: string;
    /** Whether the credential is a device token. */
    isDevice?: boolean;
  };
}

export type AppContext = Context<Env>;

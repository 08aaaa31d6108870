// The deployment's variables and its secret.
import { createMiddleware } from "hono/factory";
import { Problem, quote } from "../../lib/problem.ts";
import type { Bindings, Env } from "./env.ts";

/** Too long to be a placeholder or a word. */
const SHORTEST_ADMIN_KEY = 24;

export function adminKey({ ADMIN_KEY = "" }: Bindings): string {
  if (ADMIN_KEY.length >= SHORTEST_ADMIN_KEY) return ADMIN_KEY;
  const detail = `ADMIN_KEY must be set, to ${SHORTEST_ADMIN_KEY} characters or more. Run "wrangler secret put ADMIN_KEY".`;
  throw new Problem("not-configured", detail);
}

export function defaultPrice({ PRICE_PER_1000_ANSWERS = 0 }: Bindings): number {
  const price = Number(PRICE_PER_1000_ANSWERS);
  if (price >= 0 && price < Infinity) return price;
  const detail = `PRICE_PER_1000_ANSWERS must be a number such as 0.50, not ${quote(PRICE_PER_1000_ANSWERS)}.`;
  throw new Problem("not-configured", detail);
}

/** There is no default credential, so a deployment that is not set up serves nothing at all. */
export const requireSetUp = createMiddleware<Env>(({ env }, next) => {
  adminKey(env);
  defaultPrice(env);
  return next();
});

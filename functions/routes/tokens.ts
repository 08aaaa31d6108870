import { z } from "@hono/zod-openapi";
import { LIMITS } from "../../lib/limits.ts";
import { idSchema } from "../../lib/model/fields.ts";
import { openScope, withScope } from "../../lib/store/scope.ts";
import { readClaims } from "../../lib/store/users/erasures.ts";
import { access } from "../http/access.ts";
import { signToken } from "../http/credentials.ts";
import { route } from "../http/route.ts";
import { timeSchema, toTime } from "../http/routes.ts";

const AN_HOUR = 3600;

const requestSchema = z.strictObject({
  model: idSchema,
  user: idSchema,
  expiresIn: z.int().min(1).max(LIMITS.tokenSeconds).default(AN_HOUR).describe("In seconds."),
});

export const tokens = route(access.key, "POST /v1/tokens", {
  id: "createToken",
  body: requestSchema,
  reply: [
    "A token for that user's routes alone. It dies with the key that made it.",
    z.object({ token: z.string(), expiresAt: timeSchema }),
  ],
  isSecret: true,
  async run({ cluster, keyHash }, { body: { model, user, expiresIn }, context }) {
    const expiresAt = Date.now() + 1000 * expiresIn;
    const scope = await openScope({ cluster, keyHash, modelId: model }, { userId: user });
    const { uid, erasure } = await withScope(scope, readClaims);
    const payload = { key: keyHash, model, uid, sub: user, erasure, exp: expiresAt / 1000 };
    return { token: await signToken(context.env, payload), expiresAt: toTime(expiresAt) };
  },
});

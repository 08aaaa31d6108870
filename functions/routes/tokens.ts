import { z } from "@hono/zod-openapi";
import { LIMITS } from "../../lib/limits.ts";
import { idSchema } from "../../lib/model/fields.ts";
import { openScope, withScope } from "../../lib/store/scope.ts";
import { hash } from "../../lib/store/tags.ts";
import { readClaims } from "../../lib/store/users/erasures.ts";
import { access } from "../http/access.ts";
import { bearerOf, signToken } from "../http/credentials.ts";
import { created, createRouter, json, SECRET, timeSchema, toTime } from "../http/routes.ts";

const AN_HOUR = 3600;

const requestSchema = z.strictObject({
  model: idSchema,
  user: idSchema,
  expiresIn: z.int().min(1).max(LIMITS.tokenSeconds).default(AN_HOUR).describe("In seconds."),
});

export const tokens = createRouter();

tokens.openapi(
  {
    ...access.key,
    method: "post",
    path: "/v1/tokens",
    operationId: "createToken",
    request: { body: { required: true, content: json(requestSchema) } },
    responses: created(
      "A token for that user's routes alone. It dies with the key that made it.",
      z.object({ token: z.string(), expiresAt: timeSchema }),
    ),
  },
  async (context) => {
    const { model: modelId, user: userId, expiresIn } = context.req.valid("json");
    const bearer = { keyHash: hash(bearerOf(context)), modelId, userId };
    const expiresAt = Date.now() + 1000 * expiresIn;
    const claims = await withScope(
      await openScope({ ...bearer, cluster: context.var.cluster }, { userId }),
      readClaims,
    );
    const token = await signToken(context.env, { ...bearer, claims, expiresAt });
    return context.json({ token, expiresAt: toTime(expiresAt) }, 201, SECRET);
  },
);

// A project's keys, for the project itself and for the operator, who can replace a lost one.
import { z } from "@hono/zod-openapi";
import { idSchema, nameSchema } from "../../lib/model/fields.ts";
import { hash } from "../../lib/store/tags.ts";
import { createKey, type Key, listKeys, revokeKey } from "../../lib/store/tenants/keys.ts";
import { readProject } from "../../lib/store/tenants/projects.ts";
import { access } from "../http/access.ts";
import { makeKey } from "../http/credentials.ts";
import {
  created,
  createRouter,
  deleted,
  json,
  onceHeader,
  PROJECT,
  projectParams,
  replies,
  SECRET,
  timeSchema,
  toTime,
} from "../http/routes.ts";

const keySchema = z
  .object({ id: z.string(), name: z.string(), createdAt: timeSchema })
  .meta({ id: "Key" });

function present({ id, name, createdAt }: Key): z.infer<typeof keySchema> {
  return { id, name, createdAt: toTime(createdAt) };
}

export const keys = createRouter();

for (const { rule, path, params, noun } of [
  { rule: access.project, path: "/v1/keys", params: z.object({}), noun: "Key" },
  { rule: access.admin, path: `${PROJECT}/keys`, params: projectParams, noun: "ProjectKey" },
]) {
  keys.openapi(
    {
      ...rule,
      method: "post",
      path,
      operationId: `create${noun}`,
      request: {
        params,
        headers: onceHeader,
        body: { content: json(z.strictObject({ name: nameSchema.optional() })) },
      },
      responses: created(
        "The key, which is shown only this once. The project's other keys still work.",
        keySchema.extend({ key: z.string() }),
      ),
    },
    async (context) => {
      const { cluster, project } = context.var;
      const { name = "Key" } = context.req.valid("json");
      await readProject(cluster.main, project);
      const key = makeKey(context, name);
      const made = await createKey(cluster.main, project, hash(key), name);
      return context.json({ ...present(made), key }, 201, SECRET);
    },
  );

  keys.openapi(
    {
      ...rule,
      method: "get",
      path,
      operationId: `list${noun}s`,
      request: { params },
      responses: replies(
        "The keys that work, oldest first.",
        z.object({ keys: z.array(keySchema) }),
      ),
    },
    async (context) => {
      const { cluster, project } = context.var;
      await readProject(cluster.main, project);
      return context.json({ keys: (await listKeys(cluster.main, project)).map(present) }, 200);
    },
  );

  keys.openapi(
    {
      ...rule,
      method: "delete",
      path: `${path}/{id}`,
      operationId: `revoke${noun}`,
      request: { params: params.extend({ id: idSchema }) },
      responses: deleted,
    },
    async (context) => {
      const { cluster, project } = context.var;
      await revokeKey(cluster.main, project, context.req.param("id") ?? "", rule !== access.admin);
      return context.body(null, 204);
    },
  );
}

// A project's keys, for the project itself and for the operator, who can replace a lost one.
import { z } from "@hono/zod-openapi";
import { nameSchema } from "../../lib/model/fields.ts";
import { hash } from "../../lib/store/tags.ts";
import { createKey, type Key, listKeys, revokeKey } from "../../lib/store/tenants/keys.ts";
import { readProject } from "../../lib/store/tenants/projects.ts";
import { type Access, access, type ProjectScope } from "../http/access.ts";
import { makeKey } from "../http/credentials.ts";
import { route } from "../http/route.ts";
import { onceHeader, PROJECT, timeSchema, toTime } from "../http/routes.ts";

const keySchema = z
  .object({ id: z.string(), name: z.string(), createdAt: timeSchema })
  .meta({ id: "Key" });

function present({ id, name, createdAt }: Key): z.infer<typeof keySchema> {
  return { id, name, createdAt: toTime(createdAt) };
}

export const keys = [
  { rule: access.project as Access<ProjectScope>, path: "/v1/keys", noun: "Key" },
  { rule: access.admin, path: `${PROJECT}/keys`, noun: "ProjectKey" },
].flatMap(({ rule, path, noun }) => [
  route(rule, `POST ${path}`, {
    id: `create${noun}`,
    headers: onceHeader,
    body: z.strictObject({ name: nameSchema.optional() }),
    reply: [
      "The key, which is shown only this once. The project's other keys still work.",
      keySchema.extend({ key: z.string() }),
    ],
    isSecret: true,
    async run({ cluster, project }, { body: { name = "Key" }, context }) {
      await readProject(cluster, project);
      const key = makeKey(context, name);
      return { ...present(await createKey(cluster, project, hash(key), name)), key };
    },
  }),
  route(rule, `GET ${path}`, {
    id: `list${noun}s`,
    reply: ["The keys that work, oldest first.", z.object({ keys: z.array(keySchema) })],
    async run({ cluster, project }) {
      await readProject(cluster, project);
      return { keys: (await listKeys(cluster, project)).map(present) };
    },
  }),
  route(rule, `DELETE ${path}/{id}`, {
    id: `revoke${noun}`,
    run: ({ cluster, project }, { params }) =>
      revokeKey(cluster, project, params.id, rule !== access.admin),
  }),
]);

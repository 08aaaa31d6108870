import { z } from "@hono/zod-openapi";
import { LIMITS } from "../../lib/limits.ts";
import { nameSchema } from "../../lib/model/fields.ts";
import { hash } from "../../lib/store/tags.ts";
import {
  createProject,
  deleteProject,
  listProjects,
  type Project,
  readProject,
  updateProject,
} from "../../lib/store/tenants/projects.ts";
import { access } from "../http/access.ts";
import { makeKey } from "../http/credentials.ts";
import { route } from "../http/route.ts";
import { onceHeader, PROJECT, pageOf, pageQuery, timeSchema, toTime } from "../http/routes.ts";
import { thenSweep } from "../jobs/upkeep.ts";

const settingsSchema = z.strictObject({
  name: nameSchema,
  monthlyCap: z.int().min(0).nullable().describe("Answers in a UTC month. Null is no cap."),
  rateLimit: z.int().min(1).describe("Requests a second, from its keys and from its tokens."),
  dailyAllowance: z.int().min(0).nullable().describe("Answers a UTC day from one user's tokens."),
  pricePer1000: z
    .number()
    .min(0)
    .max(LIMITS.magnitude)
    .nullable()
    .describe("The price of 1,000 answers. Null is the deployment's."),
});

const projectSchema = z
  .object({ id: z.string(), ...settingsSchema.shape, createdAt: timeSchema })
  .meta({ id: "Project" });

function present({ deletedAt: _, createdAt, ...rest }: Project): z.infer<typeof projectSchema> {
  return { ...rest, createdAt: toTime(createdAt) };
}

export const projects = [
  route(access.admin, "POST /v1/projects", {
    id: "createProject",
    headers: onceHeader,
    body: settingsSchema.partial().extend({ name: nameSchema }),
    reply: [
      "The project and its key, which is shown only this once.",
      projectSchema.extend({ key: z.string() }),
    ],
    isSecret: true,
    async run({ cluster }, { body, context }) {
      const key = makeKey(context, body);
      return { ...present(await createProject(cluster, body, hash(key))), key };
    },
  }),
  route(access.admin, "GET /v1/projects", {
    id: "listProjects",
    query: pageQuery,
    reply: ["A page of projects.", pageOf("projects", projectSchema)],
    async run({ cluster }, { query }) {
      const { rows, next } = await listProjects(cluster, query, "live");
      return { projects: rows.map(present), next };
    },
  }),
  route(access.admin, `GET ${PROJECT}`, {
    id: "readProject",
    reply: ["The project.", projectSchema],
    run: ({ cluster, project }) => readProject(cluster, project).then(present),
  }),
  route(access.admin, `PATCH ${PROJECT}`, {
    id: "updateProject",
    body: settingsSchema.partial(),
    reply: ["The project, with the fields that were sent changed.", projectSchema],
    run: ({ cluster, project }, { body }) => updateProject(cluster, project, body).then(present),
  }),
  route(access.admin, `DELETE ${PROJECT}`, {
    id: "deleteProject",
    run: (scope) => thenSweep(scope, deleteProject(scope.cluster, scope.project)),
  }),
];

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
import {
  created,
  createRouter,
  deleted,
  json,
  nextSchema,
  onceHeader,
  PROJECT,
  pageQuery,
  projectParams as params,
  replies,
  SECRET,
  timeSchema,
  toTime,
} from "../http/routes.ts";
import { deleteAndSweep } from "../jobs/upkeep.ts";

const settingsSchema = z.strictObject({
  name: nameSchema,
  monthlyCap: z.int().min(0).nullable().describe("Answers in a UTC month. Null is no cap."),
  rateLimit: z.int().min(1).describe("Requests a second, from its keys and from its tokens."),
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

function present(project: Project): z.infer<typeof projectSchema> {
  const { id, name, monthlyCap, rateLimit, pricePer1000, createdAt } = project;
  return { id, name, monthlyCap, rateLimit, pricePer1000, createdAt: toTime(createdAt) };
}

export const projects = createRouter();

projects.openapi(
  {
    ...access.admin,
    method: "post",
    path: "/v1/projects",
    operationId: "createProject",
    request: {
      headers: onceHeader,
      body: {
        required: true,
        content: json(settingsSchema.partial().extend({ name: nameSchema })),
      },
    },
    responses: created(
      "The project and its key, which is shown only this once.",
      projectSchema.extend({ key: z.string() }),
    ),
  },
  async (context) => {
    const settings = context.req.valid("json");
    const key = makeKey(context, settings);
    const project = await createProject(context.var.cluster.main, settings, hash(key));
    return context.json({ ...present(project), key }, 201, SECRET);
  },
);

projects.openapi(
  {
    ...access.admin,
    method: "get",
    path: "/v1/projects",
    operationId: "listProjects",
    request: { query: pageQuery },
    responses: replies(
      "A page of projects.",
      z.object({ projects: z.array(projectSchema), next: nextSchema }),
    ),
  },
  async (context) => {
    const page = context.req.valid("query");
    const { rows, next } = await listProjects(context.var.cluster.main, page, "live");
    return context.json({ projects: rows.map(present), next }, 200);
  },
);

const route = { ...access.admin, path: PROJECT, request: { params } } as const;

projects.openapi(
  {
    ...route,
    method: "get",
    operationId: "readProject",
    responses: replies("The project.", projectSchema),
  },
  async (context) => {
    const { cluster, project } = context.var;
    return context.json(present(await readProject(cluster.main, project)), 200);
  },
);

projects.openapi(
  {
    ...route,
    method: "patch",
    operationId: "updateProject",
    request: { params, body: { required: true, content: json(settingsSchema.partial()) } },
    responses: replies("The project, with the fields that were sent changed.", projectSchema),
  },
  async (context) => {
    const { cluster, project } = context.var;
    const changes = context.req.valid("json");
    return context.json(present(await updateProject(cluster.main, project, changes)), 200);
  },
);

projects.openapi(
  { ...route, method: "delete", operationId: "deleteProject", responses: deleted },
  (context) =>
    deleteAndSweep(context, deleteProject(context.var.cluster.main, context.var.project)),
);

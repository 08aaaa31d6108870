import { z } from "@hono/zod-openapi";
import { idSchema, nameSchema } from "../lib/model/fields.ts";
import {
  createProject,
  deleteProject,
  listProjects,
  type Project,
  readProject,
} from "../lib/store/projects.ts";
import { access, createKey, hash } from "./http/access.ts";
import {
  createRouter,
  deleted,
  json,
  nextSchema,
  pageQuery,
  problems,
  replies,
  timeSchema,
  toTime,
} from "./http/routes.ts";

const projectSchema = z
  .object({ id: z.string(), name: z.string(), createdAt: timeSchema })
  .meta({ id: "Project" });
const params = z.object({ project: idSchema });

function present(project: Project): z.infer<typeof projectSchema> {
  return { ...project, createdAt: toTime(project.createdAt) };
}

export const projects = createRouter();

projects.openapi(
  {
    ...access.admin,
    method: "post",
    path: "/v1/projects",
    operationId: "createProject",
    request: { body: { required: true, content: json(z.strictObject({ name: nameSchema })) } },
    responses: {
      201: {
        description: "The project and its key, which is shown only this once.",
        content: json(projectSchema.extend({ key: z.string() })),
      },
      ...problems,
    },
  },
  async (context) => {
    const key = createKey();
    const project = await createProject(
      context.var.db,
      context.req.valid("json").name,
      await hash(key),
    );
    return context.json({ ...present(project), key }, 201, { "Cache-Control": "no-store" });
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
    const { rows, next } = await listProjects(context.var.db, context.req.valid("query"));
    return context.json({ projects: rows.map(present), next }, 200);
  },
);

projects.openapi(
  {
    ...access.admin,
    method: "get",
    path: "/v1/projects/{project}",
    operationId: "readProject",
    request: { params },
    responses: replies("The project.", projectSchema),
  },
  async (context) =>
    context.json(
      present(await readProject(context.var.db, context.req.valid("param").project)),
      200,
    ),
);

projects.openapi(
  {
    ...access.admin,
    method: "delete",
    path: "/v1/projects/{project}",
    operationId: "deleteProject",
    request: { params },
    responses: deleted,
  },
  async (context) => {
    await deleteProject(context.var.db, context.req.valid("param").project);
    return context.body(null, 204);
  },
);

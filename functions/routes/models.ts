import { z } from "@hono/zod-openapi";
import { definitionSchema } from "../../lib/model/definition.ts";
import { modelRequest, toDefinition } from "../../lib/stages/requests.ts";
import {
  deleteModel,
  listModels,
  type ModelRow,
  putModel,
} from "../../lib/store/catalog/models.ts";
import { access } from "../http/access.ts";
import {
  createRouter,
  deleted,
  json,
  MODEL,
  modelParams,
  nextSchema,
  pageQuery,
  replies,
} from "../http/routes.ts";
import { deleteAndSweep } from "../jobs/upkeep.ts";

const modelSchema = definitionSchema
  .extend({ id: z.string(), itemCount: z.int() })
  .meta({ id: "Model" });

function present({ id, definition, itemCount }: ModelRow): z.infer<typeof modelSchema> {
  return { id, ...definition, itemCount };
}

export const models = createRouter();

models.openapi(
  {
    ...access.project,
    method: "put",
    path: MODEL,
    operationId: "putModel",
    request: { params: modelParams, body: { required: true, content: json(modelRequest) } },
    responses: replies("The model, created or replaced. Its items and answers stay.", modelSchema),
  },
  async (context) => {
    const { cluster, project } = context.var;
    const definition = toDefinition(context.req.valid("json"));
    return context.json(
      present(await putModel(cluster.main, project, context.req.valid("param").model, definition)),
      200,
    );
  },
);

models.openapi(
  {
    ...access.project,
    method: "get",
    path: "/v1/models",
    operationId: "listModels",
    request: { query: pageQuery },
    responses: replies(
      "A page of models.",
      z.object({ models: z.array(modelSchema), next: nextSchema }),
    ),
  },
  async (context) => {
    const { rows, next } = await listModels(
      context.var.cluster.main,
      context.var.project,
      context.req.valid("query"),
    );
    return context.json({ models: rows.map(present), next }, 200);
  },
);

models.openapi(
  {
    ...access.model,
    method: "get",
    path: MODEL,
    operationId: "readModel",
    request: { params: modelParams },
    responses: replies("The model.", modelSchema),
  },
  (context) => context.json(present(context.var.model), 200),
);

models.openapi(
  {
    ...access.project,
    method: "delete",
    path: MODEL,
    operationId: "deleteModel",
    request: { params: modelParams },
    responses: deleted,
  },
  (context) => {
    const { cluster, project } = context.var;
    return deleteAndSweep(
      context,
      deleteModel(cluster.main, project, context.req.valid("param").model),
    );
  },
);

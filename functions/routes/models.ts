import { z } from "@hono/zod-openapi";
import { definitionSchema } from "../../lib/model/definition.ts";
import { scalesSchema } from "../../lib/model/scales.ts";
import { modelRequest, toDefinition } from "../../lib/stages/model.ts";
import { deleteModel, listModels, putModel } from "../../lib/store/catalog/models.ts";
import type { ModelRow } from "../../lib/store/schema.ts";
import { openModel } from "../../lib/store/scope.ts";
import { hash } from "../../lib/store/tags.ts";
import { access } from "../http/access.ts";
import { bearerOf } from "../http/credentials.ts";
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
  .extend({ id: z.string(), itemCount: z.int(), scales: scalesSchema.optional() })
  .meta({ id: "Model" });

function present({ id, definition, itemCount, scales }: ModelRow): z.infer<typeof modelSchema> {
  return { id, ...definition, itemCount, scales: scales ?? undefined };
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
    const { model: modelId } = context.req.valid("param");
    await putModel(cluster.main, project, modelId, definition);
    const { stored } = await openModel({ cluster, keyHash: hash(bearerOf(context)), modelId });
    return context.json(present(stored), 200);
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
  (context) => context.json(present(context.var.model.stored), 200),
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

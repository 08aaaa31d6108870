import { z } from "@hono/zod-openapi";
import { definitionSchema } from "../../lib/model/definition.ts";
import { scalesSchema } from "../../lib/model/scales.ts";
import { modelRequest, toDefinition } from "../../lib/stages/model.ts";
import { deleteModel, listModels, putModel } from "../../lib/store/catalog/models.ts";
import type { ModelRow } from "../../lib/store/schema.ts";
import { openModel } from "../../lib/store/scope.ts";
import { access } from "../http/access.ts";
import { route } from "../http/route.ts";
import { MODEL, pageOf, pageQuery } from "../http/routes.ts";
import { thenSweep } from "../jobs/upkeep.ts";

const modelSchema = definitionSchema
  .extend({ id: z.string(), itemCount: z.int(), scales: scalesSchema.optional() })
  .meta({ id: "Model" });

function present({ id, definition, itemCount, scales }: ModelRow): z.infer<typeof modelSchema> {
  return { id, ...definition, itemCount, scales: scales ?? undefined };
}

export const models = [
  route(access.project, `PUT ${MODEL}`, {
    id: "putModel",
    body: modelRequest,
    reply: ["The model, created or replaced. Its items and answers stay.", modelSchema],
    async run({ cluster, project, keyHash }, { params: { model: modelId }, body }) {
      await putModel(cluster, project, modelId, toDefinition(body));
      return present((await openModel({ cluster, keyHash, modelId })).stored);
    },
  }),
  route(access.project, "GET /v1/models", {
    id: "listModels",
    query: pageQuery,
    reply: ["A page of models.", pageOf("models", modelSchema)],
    async run({ cluster, project }, { query }) {
      const { rows, next } = await listModels(cluster, project, query);
      return { models: rows.map(present), next };
    },
  }),
  route(access.model, `GET ${MODEL}`, {
    id: "readModel",
    reply: ["The model.", modelSchema],
    run: ({ stored }) => present(stored),
  }),
  route(access.project, `DELETE ${MODEL}`, {
    id: "deleteModel",
    run: (scope, { params }) =>
      thenSweep(scope, deleteModel(scope.cluster, scope.project, params.model)),
  }),
];

import { z } from "@hono/zod-openapi";
import { idSchema } from "../lib/model/fields.ts";
import { checkItems, itemSchema, itemsSchema } from "../lib/model/items.ts";
import { deleteItem, listItems, readItem, upsertItems } from "../lib/store/items.ts";
import { access } from "./http/access.ts";
import {
  createRouter,
  deleted,
  json,
  MODEL,
  modelParams,
  nextSchema,
  pageQuery,
  replies,
} from "./http/routes.ts";

const params = modelParams.extend({ id: idSchema });

export const items = createRouter();

items.openapi(
  {
    ...access.model,
    method: "post",
    path: `${MODEL}/items`,
    operationId: "upsertItems",
    request: { params: modelParams, body: { required: true, content: json(itemsSchema) } },
    responses: replies(
      "All the items were stored.",
      z.object({ created: z.int(), updated: z.int(), total: z.int() }),
    ),
  },
  async (context) => {
    const { cluster, model: stored } = context.var;
    const sent = context.req.valid("json");
    checkItems(stored.model, sent);
    return context.json(await upsertItems(cluster.main, stored, sent), 200);
  },
);

items.openapi(
  {
    ...access.model,
    method: "get",
    path: `${MODEL}/items`,
    operationId: "listItems",
    request: { params: modelParams, query: pageQuery },
    responses: replies(
      "A page of items, by id.",
      z.object({ items: z.array(itemSchema), next: nextSchema }),
    ),
  },
  async (context) => {
    const { rows, next } = await listItems(
      context.var.cluster.main,
      context.var.model.uid,
      context.req.valid("query"),
    );
    return context.json({ items: rows, next }, 200);
  },
);

items.openapi(
  {
    ...access.model,
    method: "get",
    path: `${MODEL}/items/{id}`,
    operationId: "readItem",
    request: { params },
    responses: replies("The item, as it was sent.", itemSchema),
  },
  async (context) =>
    context.json(
      await readItem(
        context.var.cluster.main,
        context.var.model.uid,
        context.req.valid("param").id,
      ),
      200,
    ),
);

items.openapi(
  {
    ...access.model,
    method: "delete",
    path: `${MODEL}/items/{id}`,
    operationId: "deleteItem",
    request: { params },
    responses: deleted,
  },
  async (context) => {
    await deleteItem(
      context.var.cluster.main,
      context.var.model.uid,
      context.req.valid("param").id,
    );
    return context.body(null, 204);
  },
);

import { z } from "@hono/zod-openapi";
import { layoutSchema } from "../../lib/layout/definition.ts";
import { checkLayout } from "../../lib/layout/layout.ts";
import { idSchema } from "../../lib/model/fields.ts";
import { layoutRequest } from "../../lib/stages/model.ts";
import {
  deleteLayout,
  listLayouts,
  putLayout,
  readLayout,
} from "../../lib/store/catalog/layouts.ts";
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

const storedSchema = layoutSchema.extend({ id: z.string() }).meta({ id: "Layout" });

const params = modelParams.extend({ layout: idSchema });
const route = { ...access.model, path: `${MODEL}/layouts/{layout}`, request: { params } } as const;

export const layouts = createRouter();

layouts.openapi(
  {
    ...route,
    method: "put",
    operationId: "putLayout",
    request: { params, body: { required: true, content: json(layoutRequest) } },
    responses: replies("The layout, created or replaced.", storedSchema),
  },
  async (context) => {
    const { model: scope } = context.var;
    const { layout: id } = context.req.valid("param");
    const { id: _id, ...definition } = context.req.valid("json");
    checkLayout(scope.stored.model, definition);
    await putLayout(scope, id, definition);
    return context.json({ id, ...definition }, 200);
  },
);

layouts.openapi(
  {
    ...route,
    method: "get",
    operationId: "readLayout",
    responses: replies("The layout.", storedSchema),
  },
  async (context) => {
    const { layout: id } = context.req.valid("param");
    return context.json(
      { id, ...(await readLayout(context.var.cluster.main, context.var.model.stored.uid, id)) },
      200,
    );
  },
);

layouts.openapi(
  { ...route, method: "delete", operationId: "deleteLayout", responses: deleted },
  async (context) => {
    await deleteLayout(
      context.var.cluster.main,
      context.var.model.stored.uid,
      context.req.valid("param").layout,
    );
    return context.body(null, 204);
  },
);

layouts.openapi(
  {
    ...access.model,
    method: "get",
    path: `${MODEL}/layouts`,
    operationId: "listLayouts",
    request: { params: modelParams, query: pageQuery },
    responses: replies(
      "A page of layouts' ids.",
      z.object({ layouts: z.array(z.object({ id: z.string() })), next: nextSchema }),
    ),
  },
  async (context) => {
    const { rows, next } = await listLayouts(
      context.var.cluster.main,
      context.var.model.stored.uid,
      context.req.valid("query"),
    );
    return context.json({ layouts: rows, next }, 200);
  },
);

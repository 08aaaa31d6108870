import { z } from "@hono/zod-openapi";
import { layoutSchema } from "../../lib/layout/definition.ts";
import { checkLayout } from "../../lib/layout/layout.ts";
import { layoutRequest } from "../../lib/stages/model.ts";
import {
  deleteLayout,
  listLayouts,
  putLayout,
  readLayout,
} from "../../lib/store/catalog/layouts.ts";
import { access } from "../http/access.ts";
import { route } from "../http/route.ts";
import { MODEL, pageOf, pageQuery } from "../http/routes.ts";

const storedSchema = layoutSchema.extend({ id: z.string() }).meta({ id: "Layout" });

export const layouts = [
  route(access.model, `PUT ${MODEL}/layouts/{layout}`, {
    id: "putLayout",
    body: layoutRequest,
    reply: ["The layout, created or replaced.", storedSchema],
    async run(scope, { params, body: { id: _id, ...definition } }) {
      checkLayout(scope.stored.model, definition);
      await putLayout(scope, params.layout, definition);
      return { id: params.layout, ...definition };
    },
  }),
  route(access.model, `GET ${MODEL}/layouts/{layout}`, {
    id: "readLayout",
    reply: ["The layout.", storedSchema],
    run: async (scope, { params: { layout: id } }) => ({ id, ...(await readLayout(scope, id)) }),
  }),
  route(access.model, `DELETE ${MODEL}/layouts/{layout}`, {
    id: "deleteLayout",
    run: (scope, { params }) => deleteLayout(scope, params.layout),
  }),
  route(access.model, `GET ${MODEL}/layouts`, {
    id: "listLayouts",
    query: pageQuery,
    reply: ["A page of layouts' ids.", pageOf("layouts", z.object({ id: z.string() }))],
    async run(scope, { query }) {
      const { rows, next } = await listLayouts(scope, query);
      return { layouts: rows, next };
    },
  }),
];

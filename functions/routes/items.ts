import { z } from "@hono/zod-openapi";
import {
  type CatalogOptions,
  catalogOptionsSchema,
  readCatalog,
  refuseErrors,
} from "../../lib/files/index.ts";
import { idSchema } from "../../lib/model/fields.ts";
import { checkItems, type Item, itemSchema, itemsSchema } from "../../lib/model/items.ts";
import { Problem } from "../../lib/problem.ts";
import { deleteItem, listItems, readItem, upsertItems } from "../../lib/store/catalog/items.ts";
import { readModel } from "../../lib/store/catalog/models.ts";
import { rowsBytes } from "../../lib/store/footprint.ts";
import { access } from "../http/access.ts";
import type { AppContext } from "../http/env.ts";
import {
  FILE_TYPES,
  importFlags,
  isFile,
  makeModel,
  readFile,
  reportSchema,
  toReport,
} from "../http/files.ts";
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

const params = modelParams.extend({ id: idSchema });

const SAMPLE_ITEMS = 10;

const upsertedSchema = z
  .object({
    created: z.int(),
    updated: z.int(),
    total: z.int().describe("Items in the catalog afterwards."),
    ...reportSchema.partial().shape,
    rows: z.int().optional().describe("The items in a file."),
    sample: z.array(itemSchema).optional().describe("With `dryRun`: the first few."),
  })
  .meta({ id: "Upserted" });

async function importCatalog(
  context: AppContext,
  options: CatalogOptions & { dryRun?: boolean },
): Promise<z.infer<typeof upsertedSchema>> {
  const { file, size, stored } = await readFile(context, options, readCatalog);
  const report = { ...toReport(file), rows: file.items.length };
  if (options.dryRun) {
    const sample = file.items.slice(0, SAMPLE_ITEMS);
    return { created: 0, updated: 0, total: stored?.itemCount ?? 0, ...report, sample };
  }
  refuseErrors(file);
  const model = stored ?? (await makeModel(context, file));
  const { main, claim } = context.var.cluster;
  await claim.reserve("body", rowsBytes(size, file.items.length, file.columns.length));
  return { ...(await upsertItems(main, model, file.items, claim)), ...report };
}

export const items = createRouter();

items.openapi(
  {
    ...access.project,
    method: "post",
    path: `${MODEL}/items`,
    operationId: "upsertItems",
    request: {
      params: modelParams,
      query: catalogOptionsSchema.extend(importFlags),
      body: { content: { ...json(itemsSchema), ...FILE_TYPES } },
    },
    responses: replies("All the items are stored, unless this was a dry run.", upsertedSchema),
  },
  async (context) => {
    const { cluster, project } = context.var;
    const options = context.req.valid("query");
    if (isFile(context)) return context.json(await importCatalog(context, options), 200);
    const [stray] = Object.keys(context.req.query());
    if (stray)
      throw new Problem("invalid", 'is for a file, sent as "Content-Type: text/csv"', [stray]);
    const stored = await readModel(cluster.main, project, context.req.valid("param").model);
    const sent = context.req.valid("json") as Item[];
    checkItems(stored.model, sent);
    return context.json(await upsertItems(cluster.main, stored, sent, cluster.claim), 200);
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
      "A page of items, by id. Large items make it shorter than `limit`.",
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

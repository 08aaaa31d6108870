import { z } from "@hono/zod-openapi";
import type { Values } from "../../lib/attributes/kind.ts";
import { catalogOptionsSchema, readCatalog, refuseErrors } from "../../lib/files/index.ts";
import { LIMITS } from "../../lib/limits.ts";
import { byName, idSchema, listOf } from "../../lib/model/fields.ts";
import { checkItems, type Item, itemSchema, itemsSchema } from "../../lib/model/items.ts";
import type { Model } from "../../lib/model/model.ts";
import { checkValues } from "../../lib/model/values.ts";
import { Problem, quote } from "../../lib/problem.ts";
import { patchItems, upsertItems } from "../../lib/store/catalog/item-changes.ts";
import { listItems, noItem, readItem, toItem } from "../../lib/store/catalog/items.ts";
import { loadCatalog } from "../../lib/store/catalog/load.ts";
import type { StoredModel } from "../../lib/store/catalog/stored-model.ts";
import { type ModelScope, requireModel, withScope } from "../../lib/store/scope.ts";
import { access } from "../http/access.ts";
import { isFile } from "../http/body.ts";
import type { AppContext } from "../http/env.ts";
import {
  definitionFor,
  FILE_TYPES,
  flag,
  importFlags,
  readFile,
  reportSchema,
  saveModel,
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
    deleted: z.int().optional().describe("Of a file: the items that `replace` removed."),
    total: z.int().describe("Items in the catalog afterwards."),
    ...reportSchema.partial().shape,
    rows: z.int().optional().describe("The items in a file."),
    planned: z
      .object({ created: z.int(), updated: z.int(), deleted: z.int() })
      .optional()
      .describe("With `dryRun`: what the import would do."),
    sample: z.array(itemSchema).optional().describe("With `dryRun`: the first few."),
  })
  .meta({ id: "Upserted" });

const updateSchema = z.strictObject({
  id: idSchema,
  values: byName<unknown>("Only those that change. Null is unknown.", {}).optional(),
  meta: itemSchema.shape.meta,
});

const patchSchema = z
  .strictObject({
    update: listOf(updateSchema, 0, LIMITS.items).optional(),
    delete: listOf(idSchema, 0, LIMITS.items)
      .optional()
      .describe("An id that is absent is passed over."),
  })
  .meta({ id: "ItemChanges" });

function checkPatch(
  model: Model,
  { update = [], delete: deletions = [] }: z.infer<typeof patchSchema>,
): void {
  const names = [...model.fields.keys()];
  const seen = new Set(deletions);
  update.forEach(({ id, values = {} }, index) => {
    if (seen.size === seen.add(id).size)
      throw new Problem("invalid", `${quote(id)} is named twice; update or delete each item once`, [
        "update",
        index,
        "id",
      ]);
    checkValues(model, values as Values, ["update", index, "values"], names);
  });
}

const importOptions = catalogOptionsSchema.extend({
  ...importFlags,
  replace: flag.describe("Deletes the items that the file lacks."),
});

/** The ids in the catalog that the file lacks. */
async function findOthers(
  { cluster, stored }: ModelScope<StoredModel | undefined>,
  sent: readonly Item[],
): Promise<string[]> {
  if (!stored) return [];
  const ids = new Set(sent.map(({ id }) => id));
  return (await loadCatalog({ cluster, stored })).ids.flatMap((id) =>
    id && !ids.has(id) ? id : [],
  );
}

async function importCatalog(
  context: AppContext,
  options: z.infer<typeof importOptions>,
): Promise<z.infer<typeof upsertedSchema>> {
  const { upload } = context.var;
  const file = await readFile(context, options, readCatalog);
  const rows = file.items.length;
  const report = { ...toReport(file), rows };
  if (options.dryRun) {
    const sample = file.items.slice(0, SAMPLE_ITEMS);
    const others = (await findOthers(upload, file.items)).length;
    const updated = (upload.stored?.itemCount ?? 0) - others;
    const planned = { created: rows - updated, updated, deleted: options.replace ? others : 0 };
    return {
      created: 0,
      updated: 0,
      deleted: 0,
      total: upload.stored?.itemCount ?? 0,
      ...report,
      sample,
      planned,
    };
  }
  refuseErrors(file);
  return withScope(await saveModel(upload, definitionFor(upload, file)), async (scope) => {
    const others = options.replace ? await findOthers(scope, file.items) : [];
    return { ...(await upsertItems(scope, file.items, others)), deleted: others.length, ...report };
  });
}

export const items = createRouter();

items.openapi(
  {
    ...access.upload,
    method: "post",
    path: `${MODEL}/items`,
    operationId: "upsertItems",
    request: {
      params: modelParams,
      query: importOptions,
      body: { content: { ...json(itemsSchema), ...FILE_TYPES } },
    },
    responses: replies("All the items are stored, unless this was a dry run.", upsertedSchema),
  },
  async (context) => {
    const options = context.req.valid("query");
    if (isFile(context)) return context.json(await importCatalog(context, options), 200);
    const [stray] = Object.keys(context.req.query());
    if (stray)
      throw new Problem("invalid", 'is for a file, sent as "Content-Type: text/csv"', [stray]);
    const model = requireModel(context.var.upload);
    const sent = context.req.valid("json") as Item[];
    checkItems(model.stored.model, sent);
    return context.json(await withScope(model, (scope) => upsertItems(scope, sent)), 200);
  },
);

items.openapi(
  {
    ...access.upload,
    method: "patch",
    path: `${MODEL}/items`,
    operationId: "patchItems",
    request: { params: modelParams, body: { required: true, content: json(patchSchema) } },
    responses: replies(
      "All the changes are stored.",
      z.object({ updated: z.int(), deleted: z.int(), total: upsertedSchema.shape.total }),
    ),
  },
  async (context) => {
    const model = requireModel(context.var.upload);
    const { update = [], delete: deletions = [] } = context.req.valid("json");
    checkPatch(model.stored.model, { update, delete: deletions });
    const counts = await withScope(model, (scope) =>
      patchItems(scope, update, [...new Set(deletions)]),
    );
    return context.json(counts, 200);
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
      context.var.model.stored.uid,
      context.req.valid("query"),
    );
    return context.json({ items: rows.map(toItem), next }, 200);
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
        context.var.model.stored.uid,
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
    const { id } = context.req.valid("param");
    const { deleted } = await withScope(context.var.model, (scope) => patchItems(scope, [], [id]));
    if (deleted === 0) throw noItem(id);
    return context.body(null, 204);
  },
);

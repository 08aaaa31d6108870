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
import { requireModel, withScope } from "../../lib/store/scope.ts";
import { access, type Upload } from "../http/access.ts";
import { isFile } from "../http/body.ts";
import type { AppContext } from "../http/env.ts";
import {
  definitionFor,
  flag,
  importFlags,
  readFile,
  reportSchema,
  saveModel,
  toReport,
} from "../http/files.ts";
import { route } from "../http/route.ts";
import { MODEL, pageOf, pageQuery } from "../http/routes.ts";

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
    if (seen.size === seen.add(id).size) {
      const detail = `${quote(id)} is named twice; update or delete each item once`;
      throw new Problem("invalid", detail, ["update", index, "id"]);
    }
    checkValues(model, values as Values, ["update", index, "values"], names);
  });
}

const importOptions = catalogOptionsSchema.extend({
  ...importFlags,
  replace: flag.describe("Deletes the items that the file lacks."),
});

/** The ids in the catalog that the file lacks. */
async function findOthers({ cluster, stored }: Upload, sent: readonly Item[]): Promise<string[]> {
  if (!stored) return [];
  const ids = new Set(sent.map(({ id }) => id));
  return (await loadCatalog({ cluster, stored })).ids.flatMap((id) =>
    id && !ids.has(id) ? id : [],
  );
}

async function importCatalog(
  context: AppContext,
  upload: Upload,
  options: z.infer<typeof importOptions>,
): Promise<z.infer<typeof upsertedSchema>> {
  const file = await readFile(context, upload, options, readCatalog);
  const rows = file.items.length;
  const report = { ...toReport(file), rows };
  if (options.dryRun) {
    const sample = file.items.slice(0, SAMPLE_ITEMS);
    const others = (await findOthers(upload, file.items)).length;
    const total = upload.stored?.itemCount ?? 0;
    const updated = total - others;
    const planned = { created: rows - updated, updated, deleted: options.replace ? others : 0 };
    return { created: 0, updated: 0, deleted: 0, total, ...report, sample, planned };
  }
  refuseErrors(file);
  return withScope(await saveModel(upload, definitionFor(upload, file)), async (scope) => {
    const others = options.replace ? await findOthers(scope, file.items) : [];
    return { ...(await upsertItems(scope, file.items, others)), deleted: others.length, ...report };
  });
}

export const items = [
  route(access.upload, `POST ${MODEL}/items`, {
    id: "upsertItems",
    query: importOptions,
    body: itemsSchema,
    takesFile: true,
    reply: ["All the items are stored, unless this was a dry run.", upsertedSchema],
    run(upload, { query, body, context }) {
      if (isFile(context)) return importCatalog(context, upload, query);
      const stray = Object.keys(context.req.query()).find((name) => name !== "dryRun");
      if (stray)
        throw new Problem("invalid", 'is for a file, sent as "Content-Type: text/csv"', [stray]);
      const model = requireModel(upload);
      checkItems(model.stored.model, body);
      if (query.dryRun) return { created: 0, updated: 0, total: model.stored.itemCount };
      return withScope(model, (scope) => upsertItems(scope, body));
    },
  }),
  route(access.upload, `PATCH ${MODEL}/items`, {
    id: "patchItems",
    body: patchSchema,
    reply: [
      "All the changes are stored.",
      z.object({ updated: z.int(), deleted: z.int(), total: upsertedSchema.shape.total }),
    ],
    run(upload, { body }) {
      const model = requireModel(upload);
      checkPatch(model.stored.model, body);
      return withScope(model, (scope) =>
        patchItems(scope, body.update ?? [], [...new Set(body.delete)]),
      );
    },
  }),
  route(access.model, `GET ${MODEL}/items`, {
    id: "listItems",
    query: pageQuery,
    reply: [
      "A page of items, by id. Large items make it shorter than `limit`.",
      pageOf("items", itemSchema),
    ],
    async run({ cluster, stored }, { query }) {
      const { rows, next } = await listItems(cluster, stored.uid, query);
      return { items: rows.map(toItem), next };
    },
  }),
  route(access.model, `GET ${MODEL}/items/{id}`, {
    id: "readItem",
    reply: ["The item, as it was sent.", itemSchema],
    run: ({ cluster, stored }, { params }) => readItem(cluster, stored.uid, params.id),
  }),
  route(access.model, `DELETE ${MODEL}/items/{id}`, {
    id: "deleteItem",
    async run(scope, { params: { id } }) {
      const { deleted } = await patchItems(scope, [], [id]);
      if (deleted === 0) throw noItem(id);
    },
  }),
];

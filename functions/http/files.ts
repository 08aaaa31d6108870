// What the routes that take a CSV share: its bytes, its options, its report and its model.

import { z } from "@hono/zod-openapi";
import { attributeSchema } from "../../lib/attributes/index.ts";
import {
  columnReportSchema,
  type FileModel,
  type Findings,
  findingsSchema,
} from "../../lib/files/index.ts";
import { definitionSchema, type ModelDefinition } from "../../lib/model/definition.ts";
import { noModel, putModel } from "../../lib/store/catalog/models.ts";
import { type ModelScope, openModel, requireModel } from "../../lib/store/scope.ts";
import type { Upload } from "./access.ts";
import type { AppContext } from "./env.ts";

export const flag = z.stringbool().meta({ type: "boolean" }).optional();

export const importFlags = {
  dryRun: flag.describe(
    "Checks what is sent, and stores nothing. For a file, the model need not exist.",
  ),
  createModel: flag.describe("Makes the model from the file, if it does not exist."),
};

export const reportSchema = findingsSchema.extend({
  attributes: z
    .array(attributeSchema)
    .describe("The model's, with any category values that the file adds, or those proposed."),
  columns: z.array(columnReportSchema),
});

type Report = z.infer<typeof reportSchema>;

export function toReport({ attributes, columns, problems, problemCounts }: Report): Report {
  return { attributes, columns, problems, problemCounts };
}

interface Options {
  readonly encoding?: string;
  readonly dryRun?: boolean;
  readonly createModel?: boolean;
}

/** Reads the request's file against its model, which may be absent only for a dry run or to be made. */
export async function readFile<Given extends Options, File extends Findings>(
  context: AppContext,
  { stored, modelId }: Upload,
  options: Given,
  read: (bytes: Uint8Array, options: Given, model?: FileModel) => File,
): Promise<File> {
  if (!stored && !options.dryRun && !options.createModel)
    throw noModel(modelId, "Add ?createModel=true to make it from the file.");
  const charset = /charset="?([\w-]+)/i.exec(context.req.header("Content-Type") ?? "")?.[1];
  const bytes = new Uint8Array(await context.req.arrayBuffer());
  return read(bytes, { encoding: charset, ...options }, stored?.definition);
}

/** The model as the file leaves it: made from it, or with the category values that it adds. */
export function definitionFor({ stored }: Upload, { attributes }: Report): ModelDefinition {
  if (!stored) return definitionSchema.parse({ attributes });
  const isSame = attributes.every((each, index) => each === stored.definition.attributes[index]);
  return isSame ? stored.definition : { ...stored.definition, attributes };
}

export async function saveModel(upload: Upload, definition: ModelDefinition): Promise<ModelScope> {
  const { cluster, project, modelId, stored } = upload;
  if (definition === stored?.definition) return requireModel(upload);
  await putModel(cluster, project.id, modelId, definition, stored?.definition);
  return openModel(upload);
}

// Many users at once: answers in from a choice study, and everyone's weights out.
import { z } from "@hono/zod-openapi";
import {
  type LoggedStudyAnswer,
  readAnswers,
  refuseErrors,
  type StudyAnswer,
  studyOptionsSchema,
  weightsTable,
} from "../../lib/files/index.ts";
import { fitUser } from "../../lib/learn/user.ts";
import { describeWeights } from "../../lib/model/weights.ts";
import { Problem } from "../../lib/problem.ts";
import { stateSchema } from "../../lib/stages/state.ts";
import { checkStudy, resolveStudy, studyContents } from "../../lib/stages/study.ts";
import { upsertItems } from "../../lib/store/catalog/item-changes.ts";
import { loadCatalog } from "../../lib/store/catalog/load.ts";
import { openModel, requireModel, withScope } from "../../lib/store/scope.ts";
import { requireAllowance } from "../../lib/store/tenants/usage.ts";
import { readEveryone } from "../../lib/store/users/everyone.ts";
import { importAnswers } from "../../lib/store/users/import.ts";
import { readActivity } from "../../lib/store/users/samples.ts";
import { access } from "../http/access.ts";
import { isFile } from "../http/body.ts";
import type { AppContext } from "../http/env.ts";
import {
  definitionFor,
  FILE_TYPES,
  importFlags,
  readFile,
  reportSchema,
  saveModel,
  toReport,
} from "../http/files.ts";
import {
  createRouter,
  MODEL,
  modelParams,
  nextSchema,
  pageQuery,
  replies,
} from "../http/routes.ts";
import { defaultPrice } from "../http/settings.ts";
import { formatQuery, repliesWithTable, replyWithTable, wantsCsv } from "../http/tables.ts";
import { refit } from "../jobs/refit.ts";

const importedSchema = reportSchema.extend({
  users: z.int(),
  answers: z.int().describe("In the file."),
  created: z.int().describe("Those that were not stored before, and so are billed."),
  population: z
    .int()
    .optional()
    .describe("The users in the population that was fitted afterwards."),
});

const importOptions = studyOptionsSchema.extend(importFlags);

async function importStudy(
  context: AppContext,
  options: z.infer<typeof importOptions>,
): Promise<z.infer<typeof importedSchema>> {
  const { upload } = context.var;
  const { cluster, project, stored } = upload;
  const file = await readFile(context, options, readAnswers);
  const { respondents } = file;
  const definition = definitionFor(upload, file);
  const before = stored && { ...stored, catalog: await loadCatalog({ cluster, stored }) };
  const contents = studyContents(definition, file, before);
  const findings = checkStudy(contents, file);
  const answers = respondents.reduce((total, each) => total + each.answers.length, 0);
  const report = { ...toReport({ ...file, ...findings }), users: respondents.length, answers };
  if (options.dryRun) return { ...report, created: 0 };
  refuseErrors(findings);
  if (!stored) await requireAllowance(cluster, project, answers);
  const first = stored ? requireModel(upload) : await saveModel(upload, definition);
  const newItems = file.items.filter(({ id }) => before?.catalog.rowOf(id) === undefined);
  // A second attempt finds stored what the first one got through.
  let created: number | undefined;
  const prepare = async (count: number): Promise<void> => {
    if (created !== undefined) return;
    created = count;
    const scope = stored ? await saveModel(upload, definition) : first;
    if (newItems.length > 0) await withScope(scope, (each) => upsertItems(each, newItems));
  };
  await withScope(first, (scope) =>
    importAnswers<StudyAnswer | LoggedStudyAnswer>(
      scope,
      respondents,
      resolveStudy(contents),
      defaultPrice(context.env),
      prepare,
    ),
  );
  return { ...report, created: created ?? 0 };
}

export const studies = createRouter();

studies.openapi(
  {
    ...access.upload,
    method: "post",
    path: `${MODEL}/answers`,
    operationId: "importStudy",
    request: {
      params: modelParams,
      query: importOptions,
      body: { required: true, content: FILE_TYPES },
    },
    responses: replies("The study is stored, unless this was a dry run.", importedSchema),
  },
  async (context) => {
    if (!isFile(context))
      throw new Problem(
        "unsupported-media-type",
        'Send a CSV, with the header "Content-Type: text/csv".',
      );
    const options = context.req.valid("query");
    // The file is let go before the fit, which needs the memory.
    const report = await importStudy(context, options);
    if (options.dryRun) return context.json(report, 200);
    const { cluster, stored } = await openModel(context.var.upload);
    if (stored.definition.autoRefit === false) return context.json(report, 200);
    await refit(cluster, stored, await readActivity(cluster, stored.uid));
    const { population } = (await openModel(context.var.upload)).stored;
    return context.json({ ...report, population: population?.count ?? 0 }, 200);
  },
);

const { version, answers, weights, importance } = stateSchema.shape;
const userSchema = z.object({ id: z.string(), version, answers, weights, importance });

studies.openapi(
  {
    ...access.modelReader,
    method: "get",
    path: `${MODEL}/weights`,
    operationId: "exportWeights",
    request: { params: modelParams, query: pageQuery.extend(formatQuery.shape) },
    responses: repliesWithTable(
      "A page of users, with their weights. Long histories or many weights make it shorter than `limit`.",
      z.object({ users: z.array(userSchema), next: nextSchema }),
    ),
  },
  (context) =>
    withScope(context.var.model, async (scope) => {
      const { model } = scope.stored;
      const { rows: users, next } = await readEveryone(
        scope,
        context.req.valid("query"),
        ({ id, history, version, answerCount }) => ({
          id,
          version,
          answers: answerCount,
          ...describeWeights(model, fitUser(model, history), false),
        }),
      );
      if (!wantsCsv(context)) return context.json({ users, next }, 200);
      return replyWithTable(context, "weights", weightsTable(scope.stored.definition, users), next);
    }),
);

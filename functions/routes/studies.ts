// Many users at once: answers in from a choice study, and everyone's weights out.
import { z } from "@hono/zod-openapi";
import {
  readStudy,
  refuseErrors,
  studyOptionsSchema,
  weightsTable,
} from "../../lib/files/index.ts";
import { fitUser } from "../../lib/learn/user.ts";
import { describeWeights } from "../../lib/model/weights.ts";
import { Problem } from "../../lib/problem.ts";
import { stateSchema } from "../../lib/stages/state.ts";
import { checkStudy, resolveStudy } from "../../lib/stages/study.ts";
import { loadCatalog } from "../../lib/store/catalog/load.ts";
import { withScope } from "../../lib/store/scope.ts";
import { requireAllowance } from "../../lib/store/tenants/usage.ts";
import { readEveryone } from "../../lib/store/users/everyone.ts";
import { importAnswers } from "../../lib/store/users/import.ts";
import { access } from "../http/access.ts";
import { isFile } from "../http/body.ts";
import {
  FILE_TYPES,
  importFlags,
  modelFor,
  readFile,
  reportSchema,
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

const importedSchema = reportSchema.extend({
  users: z.int(),
  answers: z.int().describe("In the file."),
  created: z.int().describe("Those that were not stored before, and so are billed."),
});

export const studies = createRouter();

studies.openapi(
  {
    ...access.upload,
    method: "post",
    path: `${MODEL}/answers`,
    operationId: "importStudy",
    request: {
      params: modelParams,
      query: studyOptionsSchema.extend(importFlags),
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
    const { cluster, project, stored } = context.var.upload;
    const options = context.req.valid("query");
    const file = await readFile(context, options, readStudy);
    const { respondents } = file;
    const findings = stored
      ? checkStudy({ model: stored.model, catalog: await loadCatalog({ cluster, stored }) }, file)
      : file;
    const answers = respondents.reduce((total, each) => total + each.answers.length, 0);
    const report = { ...toReport({ ...file, ...findings }), users: respondents.length, answers };
    if (options.dryRun) return context.json({ ...report, created: 0 }, 200);
    refuseErrors(findings);
    if (!stored) await requireAllowance(cluster, project, answers);
    // A second attempt finds stored what the first one got through.
    let created = 0;
    await withScope(await modelFor(context, file), async (scope) => {
      const resolve = resolveStudy({
        model: scope.stored.model,
        catalog: await loadCatalog(scope),
      });
      return importAnswers(scope, respondents, resolve, defaultPrice(context.env), (count) => {
        created ||= count;
      });
    });
    return context.json({ ...report, created }, 200);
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

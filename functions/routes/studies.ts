// Many users at once: answers in from a study, and everyone's answers and weights out.

import { z } from "@hono/zod-openapi";
import {
  answersTable,
  type LoggedStudyAnswer,
  readAnswers,
  refuseErrors,
  type StudyAnswer,
  studyOptionsSchema,
  tableBytes,
  weightsTable,
} from "../../lib/files/index.ts";
import { fitUser } from "../../lib/learn/user.ts";
import { LIMITS } from "../../lib/limits.ts";
import { describeWeights } from "../../lib/model/weights.ts";
import { stateSchema } from "../../lib/stages/state.ts";
import { checkStudy, resolveStudy, studyContents } from "../../lib/stages/study.ts";
import { upsertItems } from "../../lib/store/catalog/item-changes.ts";
import { loadCatalog } from "../../lib/store/catalog/load.ts";
import { openModel, requireModel, withScope } from "../../lib/store/scope.ts";
import { requireAllowance } from "../../lib/store/tenants/usage.ts";
import { readEveryone } from "../../lib/store/users/everyone.ts";
import { importAnswers } from "../../lib/store/users/import.ts";
import { listAllAnswers } from "../../lib/store/users/users.ts";
import { access, type Upload } from "../http/access.ts";
import type { AppContext } from "../http/env.ts";
import {
  definitionFor,
  importFlags,
  readFile,
  reportSchema,
  saveModel,
  toReport,
} from "../http/files.ts";
import { route } from "../http/route.ts";
import { MODEL, pageOf, pageQuery, timeSchema, toTime } from "../http/routes.ts";
import { defaultPrice } from "../http/settings.ts";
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
  upload: Upload,
  options: z.infer<typeof importOptions>,
): Promise<z.infer<typeof importedSchema>> {
  const { cluster, project, stored } = upload;
  const file = await readFile(context, upload, options, readAnswers);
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

const { version, answers, weights, importance } = stateSchema.shape;
const userSchema = z.object({ id: z.string(), version, answers, weights, importance });

const CURSOR = /^(\d{1,15}):(.*)$/s;

const answersQuery = z.object({
  limit: z.coerce.number().int().min(1).max(LIMITS.exportedAnswers).default(LIMITS.exportedAnswers),
  cursor: z.string().regex(CURSOR, "must be the `next` of the page before").optional(),
});

const answerSchema = z
  .looseObject({ user: z.string(), id: z.string(), type: z.string(), createdAt: timeSchema })
  .meta({ id: "UsersAnswer", description: "The answer, with the values that the user saw." });

export const studies = [
  route(access.upload, `POST ${MODEL}/answers`, {
    id: "importStudy",
    query: importOptions,
    takesFile: true,
    reply: ["The study is stored, unless this was a dry run.", importedSchema],
    async run(upload, { query, context }) {
      // The file is let go before the fit, which needs the memory.
      const report = await importStudy(context, upload, query);
      if (query.dryRun) return report;
      const { cluster, stored } = await openModel(upload);
      if (stored.definition.autoRefit === false) return report;
      await refit(cluster, stored);
      return { ...report, population: (await openModel(upload)).stored.population?.count ?? 0 };
    },
  }),
  route(access.modelReader, `GET ${MODEL}/weights`, {
    id: "exportWeights",
    query: pageQuery,
    reply: [
      "A page of users, with their weights. Long histories or many weights make it shorter than `limit`.",
      pageOf("users", userSchema),
    ],
    csv: ["weights", ({ users }, { stored }) => weightsTable(stored.definition, users)],
    async run(scope, { query }) {
      const { model } = scope.stored;
      const { rows, next } = await readEveryone(scope, query, (user) => ({
        id: user.id,
        version: user.version,
        answers: user.answerCount,
        ...describeWeights(model, fitUser(model, user.history), false),
      }));
      return { users: rows, next };
    },
  }),
  route(access.modelReader, `GET ${MODEL}/answers`, {
    id: "exportAnswers",
    query: answersQuery,
    reply: [
      "A page of the answers that stand, by user and then oldest first. Large ones make it shorter than `limit`.",
      pageOf("answers", answerSchema),
    ],
    csv: [
      "answers",
      ({ answers }, { stored }) => answersTable(stored.definition, answers as never),
    ],
    async run({ cluster, stored: { uid, definition } }, { query: { limit, cursor = "0:" } }) {
      const [, version, user] = CURSOR.exec(cursor) ?? [];
      const after = { uid, user, version: Number(version), limit };
      const page = await listAllAnswers(cluster, after, (...row) => tableBytes(definition, ...row));
      const answers = page.rows.map(({ userId, body, createdAt }) => ({
        user: userId,
        ...JSON.parse(String(body)),
        createdAt: toTime(createdAt),
      }));
      return { answers, next: page.next };
    },
  }),
];

// What a model's users show as a whole: how well they are predicted, and what kinds there are.
import type { z } from "@hono/zod-openapi";
import { evaluationSchema, summarize } from "../../lib/stages/evaluation.ts";
import {
  createPlacer,
  placementSchema,
  segmentsOf,
  segmentsSchema,
} from "../../lib/stages/segments.ts";
import { loadCatalog } from "../../lib/store/catalog/load.ts";
import { type Report, readReport } from "../../lib/store/catalog/populations.ts";
import { readSnapshot } from "../../lib/store/users/snapshot.ts";
import { access } from "../http/access.ts";
import { route } from "../http/route.ts";
import { MODEL, timeSchema, toTime, USER } from "../http/routes.ts";
import { currentSegments, evaluate } from "../jobs/refit.ts";

const measuredSchema = evaluationSchema
  .extend({ measuredAt: timeSchema.nullable() })
  .meta({ id: "Evaluation" });

const foundAt = timeSchema.describe("Segments keep their places until this changes.");

function present(report: Report<"evaluation"> | undefined): z.infer<typeof measuredSchema> {
  if (!report) {
    const verdict = "Nothing has been measured yet. A POST to this address measures now.";
    return { ...summarize([]), verdict, measuredAt: null };
  }
  const { madeAt, ...evaluation } = report;
  return { ...evaluation, measuredAt: toTime(madeAt) };
}

export const insights = [
  route(access.modelReader, `GET ${MODEL}/evaluation`, {
    id: "readEvaluation",
    reply: ["The last evaluation. Each fit of the population makes one.", measuredSchema],
    run: async ({ cluster, stored }) =>
      present(await readReport(cluster, stored.uid, "evaluation")),
  }),
  route(access.modelReader, `POST ${MODEL}/evaluation`, {
    id: "evaluate",
    reply: ["How well users are predicted, measured now.", measuredSchema],
    run: async ({ cluster, stored }) => present(await evaluate(cluster, stored)),
  }),
  route(access.modelReader, `GET ${MODEL}/segments`, {
    id: "readSegments",
    reply: [
      "The kinds of user. After much has changed they are found anew, which takes seconds.",
      segmentsSchema.extend({ foundAt }).meta({ id: "Segments" }),
    ],
    async run(scope) {
      const found = await currentSegments(scope.cluster, scope.stored);
      const described = segmentsOf(scope.stored.ownModel, await loadCatalog(scope), found);
      return { ...described, foundAt: toTime(found.madeAt) };
    },
  }),
  route(access.user, `GET ${USER}/segment`, {
    id: "readUserSegment",
    reply: [
      "Where the user belongs among the segments that were last read. Null before any were.",
      placementSchema.extend({ foundAt: foundAt.nullable() }),
    ],
    async run(scope) {
      const { cluster, stored } = scope;
      const { history } = await readSnapshot(scope, "log");
      const found = await readReport(cluster, stored.uid, "segments");
      const place = createPlacer(stored.ownModel, found ?? { users: 0, segments: [] });
      return { ...place(history), foundAt: found ? toTime(found.madeAt) : null };
    },
  }),
];

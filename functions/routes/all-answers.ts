// Everyone's answers, out. As CSV they can be imported again.
import { z } from "@hono/zod-openapi";
import { answersTable, tableBytes } from "../../lib/files/index.ts";
import { LIMITS } from "../../lib/limits.ts";
import { listAllAnswers } from "../../lib/store/users/all-answers.ts";
import { access } from "../http/access.ts";
import { route } from "../http/route.ts";
import { MODEL, pageOf, timeSchema, toTime } from "../http/routes.ts";

const CURSOR = /^(\d{1,15}):(.*)$/s;

const query = z.object({
  limit: z.coerce.number().int().min(1).max(LIMITS.exportedAnswers).default(LIMITS.exportedAnswers),
  cursor: z.string().regex(CURSOR, "must be the `next` of the page before").optional(),
});

const answerSchema = z
  .looseObject({ user: z.string(), id: z.string(), type: z.string(), createdAt: timeSchema })
  .meta({ id: "UsersAnswer", description: "The answer, with the values that the user saw." });

export const allAnswers = route(access.modelReader, `GET ${MODEL}/answers`, {
  id: "exportAnswers",
  query,
  reply: [
    "A page of the answers that stand, by user and then oldest first. Large ones make it shorter than `limit`.",
    pageOf("answers", answerSchema),
  ],
  csv: ["answers", ({ answers }, { stored }) => answersTable(stored.definition, answers as never)],
  async run({ cluster, stored }, { query: { limit, cursor = "0:" } }) {
    const [, version, user] = CURSOR.exec(cursor) ?? [];
    const after = { user, version: Number(version) };
    const { rows, next } = await listAllAnswers(cluster, stored.uid, { after, limit }, (row) =>
      tableBytes(stored.definition, row.user, row.answer),
    );
    const answers = rows.map(({ user, answer, createdAt }) => ({
      user,
      ...answer,
      createdAt: toTime(createdAt),
    }));
    return { answers, next };
  },
});

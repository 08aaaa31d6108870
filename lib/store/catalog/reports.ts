// What was last found out about a model's users as a whole. None of it tells of fewer than ten.
import { and, eq, sql } from "drizzle-orm";
import type { Segmentation } from "../../evaluate/segments.ts";
import type { Evaluation } from "../../stages/evaluation.ts";
import type { Database } from "../database.ts";
import { models, reports } from "../schema.ts";
import { inParts } from "./populations.ts";

interface Reports {
  readonly evaluation: Evaluation;
  /** With what they were found from, which tells when to look again. */
  readonly segments: Segmentation & { readonly revision: string; readonly activity: number };
}

export type Report<Kind extends keyof Reports> = Reports[Kind] & { readonly madeAt: number };

function isReport(uid: string, kind: keyof Reports) {
  return and(eq(reports.modelUid, uid), eq(reports.kind, kind));
}

/** Nothing is stored for a model that has been deleted meanwhile. */
export async function saveReport<Kind extends keyof Reports>(
  db: Database,
  uid: string,
  kind: Kind,
  content: Reports[Kind],
): Promise<Report<Kind>> {
  const report = { ...content, madeAt: Date.now() };
  await db.batch([
    db.delete(reports).where(isReport(uid, kind)),
    ...inParts(JSON.stringify(report)).map((part, index) =>
      db
        .insert(reports)
        .select(sql`select uid, ${kind}, ${index}, ${part} from ${models} where uid = ${uid}`),
    ),
  ]);
  return report;
}

export async function readReport<Kind extends keyof Reports>(
  db: Database,
  uid: string,
  kind: Kind,
): Promise<Report<Kind> | undefined> {
  const parts = await db
    .select({ text: reports.text })
    .from(reports)
    .where(isReport(uid, kind))
    .orderBy(reports.part);
  return parts.length > 0 ? JSON.parse(parts.map(({ text }) => text).join("")) : undefined;
}

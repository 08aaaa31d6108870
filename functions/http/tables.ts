// Replies that come as JSON or as CSV.
import { z } from "@hono/zod-openapi";
import { accepts } from "hono/accepts";
import { type CsvCell, writeCsv } from "../../lib/files/index.ts";
import type { AppContext } from "./env.ts";

export const formatQuery = z.object({
  format: z.enum(["json", "csv"]).optional().describe("Without it, `Accept` decides."),
});

export function wantsCsv(context: AppContext): boolean {
  const supports = ["application/json", "text/csv"];
  const accepted = accepts(context, { header: "Accept", supports, default: supports[0] });
  return (context.req.query("format") ?? accepted).endsWith("csv");
}

export interface Table {
  readonly header: readonly string[];
  readonly rows: readonly (readonly CsvCell[])[];
}

/** A CSV has no place for `next`, so the next page is in a `Link` header. */
export function replyWithTable(
  context: AppContext,
  name: string,
  { header, rows }: Table,
  { next }: { next?: string | null },
) {
  if (next) {
    const url = new URL(context.req.url);
    url.searchParams.set("cursor", next);
    context.header("Link", `<${url.pathname}${url.search}>; rel="next"`);
  }
  return context.body(writeCsv(header, rows), 200, {
    "Content-Type": "text/csv; charset=utf-8",
    "Content-Disposition": `attachment; filename="${name}.csv"`,
  });
}

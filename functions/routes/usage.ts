// What a project has used, for the project itself and for the operator's bills.
import { z } from "@hono/zod-openapi";
import { DAY, LIMITS } from "../../lib/limits.ts";
import { Problem, quote } from "../../lib/problem.ts";
import { listProjects, type Project, readProject } from "../../lib/store/tenants/projects.ts";
import { readUsage, today, type UsageRow } from "../../lib/store/tenants/usage.ts";
import { access } from "../http/access.ts";
import type { AppContext } from "../http/env.ts";
import { route } from "../http/route.ts";
import { pageOf, pageQuery } from "../http/routes.ts";

/** Costs are rounded only to shed the noise of binary fractions. */
const COST_DIGITS = 12;

const day = z.iso.date({
  error: ({ input }) => `must be a real day, as in 2027-01-31, not ${quote(input)}`,
});

const periodQuery = z.object({
  from: day.optional().describe("A UTC day. By default, the first of the month of `to`."),
  to: day.optional().describe("A UTC day, included. By default, today."),
});

const totalSchema = z.object({ answers: z.int(), cost: z.number() });
const usageSchema = z
  .object({
    project: z.string(),
    name: z.string(),
    from: z.iso.date(),
    to: z.iso.date(),
    currency: z.string(),
    monthlyCap: z.int().nullable(),
    total: totalSchema,
    days: z
      .array(totalSchema.extend({ day: z.iso.date(), pricePer1000: z.number() }))
      .describe("The days with answers. One on which the price changed is listed for each price."),
  })
  .meta({ id: "Usage" });

type Usage = z.infer<typeof usageSchema>;

function toPeriod({ to = today(), from = `${to.slice(0, 8)}01` }: z.infer<typeof periodQuery>) {
  const days = 1 + (Date.parse(to) - Date.parse(from)) / DAY;
  if (days < 1) throw new Problem("invalid", `is after "to", which is ${to}`, ["from"]);
  if (days > LIMITS.usageDays) {
    const detail = `makes a period of ${days} days; ask for at most ${LIMITS.usageDays} at a time`;
    throw new Problem("invalid", detail, ["from"]);
  }
  return { from, to };
}

function totalOf(rows: readonly UsageRow[]): Usage["total"] {
  const cost = rows.reduce((sum, { answers, price }) => sum + (answers * price) / 1000, 0);
  const answers = rows.reduce((sum, row) => sum + row.answers, 0);
  return { answers, cost: Number(cost.toPrecision(COST_DIGITS)) };
}

async function report(
  context: AppContext,
  projects: readonly Project[],
  query: z.infer<typeof periodQuery>,
): Promise<Usage[]> {
  const period = toPeriod(query);
  const ids = projects.map(({ id }) => id);
  const rows = await readUsage(context.var.cluster, ids, period);
  const byProject = Map.groupBy(rows, ({ project }) => project);
  return projects.map(({ id, name, monthlyCap }) => {
    const own = byProject.get(id) ?? [];
    const days = own.map((row) => ({ day: row.day, ...totalOf([row]), pricePer1000: row.price }));
    const money = { currency: context.env.CURRENCY ?? "USD", monthlyCap, total: totalOf(own) };
    return { project: id, name, ...period, ...money, days };
  });
}

const COLUMNS = ["project", "name", "day", "answers", "pricePer1000", "cost", "currency"] as const;

function toTable(reports: readonly Usage[]) {
  const rows = reports.flatMap((report) =>
    report.days.map((day) => COLUMNS.map((column) => ({ ...report, ...day })[column])),
  );
  return { header: COLUMNS, rows };
}

export const usage = [
  route(access.key, "GET /v1/usage", {
    id: "readUsage",
    query: periodQuery,
    reply: ["The answers that were stored, and their cost.", usageSchema],
    csv: ["usage", (reply) => toTable([reply])],
    run: async ({ cluster, project }, { query, context }) =>
      (await report(context, [await readProject(cluster, project)], query))[0],
  }),
  route(access.admin, "GET /v1/billing", {
    id: "readBilling",
    query: periodQuery.extend(pageQuery.shape),
    reply: [
      "The usage of a page of projects, deleted ones included.",
      pageOf("projects", usageSchema),
    ],
    csv: ["billing", ({ projects }) => toTable(projects)],
    async run({ cluster }, { query, context }) {
      const limit = Math.min(query.limit, LIMITS.billingPage);
      const { rows, next } = await listProjects(cluster, { ...query, limit }, "all");
      return { projects: await report(context, rows, query), next };
    },
  }),
];

import { z } from "zod";
import { Problem, quote } from "../problem.ts";
import { FILE_LIMITS } from "./limits.ts";

export const fileProblemSchema = z
  .object({
    severity: z
      .enum(["error", "gap", "note"])
      .describe("An error stops the import. A gap is an unknown value. A note tells of a guess."),
    row: z.int().optional().describe("As a spreadsheet numbers it."),
    column: z.string().optional(),
    value: z.string().optional(),
    message: z.string().describe("The place, the cause and the mend."),
  })
  .meta({ id: "FileProblem" });

export type FileProblem = z.infer<typeof fileProblemSchema>;
export type Severity = FileProblem["severity"];
export type Place = Pick<FileProblem, "row" | "column" | "value">;

export interface Findings {
  /** The first few, errors first. */
  readonly problems: FileProblem[];
  readonly problemCounts: Record<Severity | "total", number>;
}

const LONGEST_VALUE = 200;

function describe({ row, column, value }: Place, detail: string): string {
  const place = [row && `row ${row}`, column && `column ${quote(column)}`].filter(Boolean);
  const cause = value ? `${quote(value)} ${detail}` : detail;
  return place.length > 0 ? `${place.join(", ")}: ${cause}` : cause;
}

/** For a fault after which nothing more can be read, even in a dry run. */
export function unreadable(place: Place, detail: string): Problem {
  return new Problem("invalid", describe(place, detail));
}

export class ProblemLog {
  /** A list for each severity, so that a thousand gaps cannot hide the one error. */
  readonly #listed: Record<Severity, FileProblem[]> = { error: [], note: [], gap: [] };
  readonly #counts = { error: 0, note: 0, gap: 0, total: 0 };

  add(severity: Severity, place: Place, detail: string): void {
    this.#counts.total++;
    if (++this.#counts[severity] > FILE_LIMITS.listedProblems) return;
    const value = place.value ? { value: place.value.slice(0, LONGEST_VALUE) } : {};
    this.#listed[severity].push({ severity, ...place, ...value, message: describe(place, detail) });
  }

  findings(): Findings {
    const problems = Object.values(this.#listed)
      .flatMap((each) => each.toSorted((left, right) => (left.row ?? 0) - (right.row ?? 0)))
      .slice(0, FILE_LIMITS.listedProblems);
    return { problems, problemCounts: { ...this.#counts } };
  }
}

/** What a real import calls before it stores anything. Gaps and notes pass. */
export function refuseErrors({ problems, problemCounts }: Findings): void {
  if (problemCounts.error === 0) return;
  const more = problemCounts.error > 1 ? ` (and ${problemCounts.error - 1} more)` : "";
  const problem = new Problem("invalid", problems[0].message + more);
  Object.assign(problem.facts, { problems, problemCounts });
  throw problem;
}

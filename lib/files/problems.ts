import { z } from "zod";
import { Problem, quote } from "../problem.ts";
import { FILE_LIMITS } from "./limits.ts";

const fileProblemSchema = z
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

type FileProblem = z.infer<typeof fileProblemSchema>;
export type Severity = FileProblem["severity"];
type Place = Pick<FileProblem, "row" | "column" | "value">;

export const findingsSchema = z.object({
  problems: z.array(fileProblemSchema).describe("A file's first 100, errors first."),
  problemCounts: z.object({ error: z.int(), gap: z.int(), note: z.int(), total: z.int() }),
});

export type Findings = z.infer<typeof findingsSchema>;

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

/** For errors that come to light only after the file is read. */
export function withErrors(
  { problems, problemCounts }: Findings,
  messages: readonly string[],
): Findings {
  const { listedProblems } = FILE_LIMITS;
  const errors = messages
    .slice(0, listedProblems)
    .map((message) => ({ severity: "error" as const, message }));
  const [error, total] = [
    problemCounts.error + messages.length,
    problemCounts.total + messages.length,
  ];
  return {
    problems: [...errors, ...problems].slice(0, listedProblems),
    problemCounts: { ...problemCounts, error, total },
  };
}

/** What a real import calls before it stores anything. Gaps and notes pass. */
export function refuseErrors({ problems, problemCounts }: Findings): void {
  if (problemCounts.error === 0) return;
  const more = problemCounts.error > 1 ? ` (and ${problemCounts.error - 1} more)` : "";
  throw new Problem("invalid", problems[0].message + more).with({ problems, problemCounts });
}

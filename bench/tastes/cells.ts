// What the tables say about a group of sessions.
import { mean, percent, quantile, standardError } from "../report.ts";
import type { Session } from "./session.ts";

/** A user who is not yet `confident` goes on for this many answers. */
export const PATIENCE = 60;
const SOON = 30;

export const CONFIDENCE_HEADER = [
  "Regret at `confident`",
  `Confident within ${SOON}`,
  `Within ${PATIENCE}`,
  "Median answers",
];

export function estimate(values: readonly number[]): string {
  if (values.length < 2) return "-";
  return `${mean(values).toFixed(3)} ± ${standardError(values).toFixed(3)}`;
}

/** From a row of measures for each user, a cell for each measure. */
export function estimates(rows: readonly (readonly number[])[]): string[] {
  return rows[0].map((_, column) => estimate(rows.map((row) => row[column])));
}

export function confidenceCells(sessions: readonly Session[]): string[] {
  if (sessions[0].turns[0].confident === undefined) return CONFIDENCE_HEADER.map(() => "-");
  const answers = sessions.map(({ confident }) => confident?.answers ?? Infinity);
  const median = quantile(answers, 0.5);
  return [
    estimate(sessions.flatMap(({ confident }) => confident?.regret ?? [])),
    ...[SOON, PATIENCE].map((most) => percent(mean(answers.map((each) => Number(each <= most))))),
    median > PATIENCE ? `over ${PATIENCE}` : String(median),
  ];
}

export function stepCell(sessions: readonly Session[]): string {
  const times = sessions.flatMap(({ turns }) =>
    turns.slice(1).flatMap(({ milliseconds }) => milliseconds ?? []),
  );
  return times.length > 0 ? mean(times).toFixed(2) : "-";
}

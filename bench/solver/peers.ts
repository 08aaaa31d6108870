import loadHighs from "highs";
import lpSolver from "javascript-lp-solver";
import { solve as solveYalps } from "yalps";
import type { LinearProgram } from "./reference.ts";

/** Puts a program into a solver's own format. The function it gives solves it, to NaN on failure. */
type Peer = (program: LinearProgram) => () => number;

const highs = await loadHighs();

function toText(terms: LinearProgram["costs"]): string {
  return terms
    .map(([name, each]) => `${each < 0 ? "-" : "+"} ${Math.abs(each)} ${name}`)
    .join("\n");
}

function toTables({ costs, rows }: LinearProgram) {
  const variables: Record<string, Record<string, number>> = {};
  const constraints: Record<string, { min: number }> = {};
  const addRow = (row: string, terms: LinearProgram["costs"]): void => {
    for (const [name, coefficient] of terms) {
      variables[name] ??= {};
      variables[name][row] = coefficient;
    }
  };
  addRow("cost", costs);
  rows.forEach(({ terms, least }, row) => {
    addRow(`row${row}`, terms);
    constraints[`row${row}`] = { min: least };
  });
  return { variables, constraints };
}

export const PEERS = {
  HiGHS: ({ costs, rows }) => {
    const lines = rows.map(({ terms, least }, row) => `row${row}: ${toText(terms)} >= ${least}`);
    const text = `Minimize\ncost: ${toText(costs)}\nSubject To\n${lines.join("\n")}\nEnd`;
    return () => {
      const { Status, ObjectiveValue } = highs.solve(text);
      return Status === "Optimal" ? ObjectiveValue : Number.NaN;
    };
  },
  YALPS: (program) => {
    const model = { ...toTables(program), direction: "minimize", objective: "cost" } as const;
    return () => solveYalps(model).result;
  },
  "javascript-lp-solver": (program) => {
    const model = { ...toTables(program), opType: "min", optimize: "cost" } as const;
    return () => {
      const { feasible, bounded, result } = lpSolver.Solve(model) as Record<string, number>;
      return feasible && bounded ? result : Number.NaN;
    };
  },
} satisfies Record<string, Peer>;

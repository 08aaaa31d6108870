// The program of docs/methods.md, written out whole for a general solver. It shares only its
// constants with the learner: nothing is merged, pooled or left out.
import { NEGLIGIBLE, SMALLEST_GAIN } from "../../lib/learn/max-margin/program.ts";
import { TUNING } from "../../lib/tuning.ts";
import type { Case } from "./cases.ts";

type Terms = [variable: string, coefficient: number][];

/** Minimize `costs` over non-negative variables, with every row's terms adding up to `least` or more. */
export interface LinearProgram {
  readonly costs: Terms;
  readonly rows: { readonly terms: Terms; readonly least: number }[];
}

/** A general solver can be given the weights as variables, or their moves away from the prior. */
export const FORMS = ["weights", "moves"] as const;
type Form = (typeof FORMS)[number];

interface Statement {
  readonly rows: {
    readonly entries: number[];
    readonly isTie: boolean;
    readonly measure: number;
  }[];
  readonly touched: number[];
  readonly bandPrice: number;
  readonly slackPrice: number;
}

function state({ model, constraints }: Case): Statement {
  const { sampleSize } = model.prior;
  const rows = constraints.map(({ kind, difference }) => {
    const largest = Math.max(...difference.map(Math.abs));
    const entries = Array.from(difference, (each) => each / largest).map((each) =>
      Math.abs(each) < NEGLIGIBLE ? 0 : each,
    );
    const gain = Math.max(...entries.map((each, k) => (model.directed[k] ? each : Math.abs(each))));
    const isTie = kind === "tie";
    const floor = Math.max(SMALLEST_GAIN, 1 - 1 / (constraints.length * sampleSize));
    return { entries, isTie, measure: isTie || gain <= 0 ? 1 : Math.max(gain, floor) };
  });
  const touched = [...model.directed.keys()].filter((k) =>
    rows.some((row) => row.entries[k] !== 0),
  );
  const bandPrice = Math.sqrt(rows.length + touched.length);
  return { rows, touched, bandPrice, slackPrice: TUNING.slackPrice / sampleSize };
}

/** The objective at the given weights, with the best slacks and m' for them. */
export function objectiveOf(problem: Case, weights: ArrayLike<number>): number {
  const { prior, directed } = problem.model;
  if (directed.some((isDirected, k) => isDirected && weights[k] < 0)) return Infinity;
  const { rows, bandPrice, slackPrice } = state(problem);
  const moves = Array.from(prior.weights, (weight, k) => Math.abs(weights[k] - weight));
  const bandCosts = [0, ...moves].map((band) =>
    moves.reduce((total, move) => total + Math.max(0, move - band), bandPrice * band),
  );
  let total = Math.min(...bandCosts);
  for (const move of moves) total += TUNING.movePrice * move;
  for (const { entries, isTie, measure } of rows) {
    const gap = entries.reduce((sum, each, k) => sum + each * weights[k], 0);
    total += slackPrice * (isTie ? Math.abs(gap) : Math.max(0, 1 - gap / measure));
  }
  return total;
}

function times(terms: Terms, factor: number): Terms {
  return terms.map(([variable, coefficient]) => [variable, coefficient * factor]);
}

export function wholeProgram(problem: Case, form: Form): LinearProgram {
  const { prior, directed } = problem.model;
  const statement = state(problem);
  const program: LinearProgram = { costs: [["band", statement.bandPrice]], rows: [] };
  const origin = form === "moves" ? prior.weights : prior.weights.map(() => 0);
  const variables = directed.map((isDirected, k): Terms => {
    const rise: Terms = [[`rise${k}`, 1]];
    return form === "weights" && isDirected ? rise : [...rise, [`fall${k}`, -1]];
  });
  for (const k of statement.touched) {
    const move: Terms =
      form === "weights" ? [[`move${k}`, 1]] : variables[k].map(([name]) => [name, 1]);
    program.costs.push([`excess${k}`, 1], ...times(move, TUNING.movePrice));
    program.rows.push({ terms: [["band", 1], [`excess${k}`, 1], ...times(move, -1)], least: 0 });
    if (form === "weights") {
      for (const sign of [1, -1]) {
        const terms = [...move, ...times(variables[k], sign)];
        program.rows.push({ terms, least: sign * prior.weights[k] });
      }
    } else if (directed[k]) {
      program.rows.push({ terms: [[`fall${k}`, -1]], least: -prior.weights[k] });
    }
  }
  statement.rows.forEach(({ entries, isTie, measure }, row) => {
    const terms = entries.flatMap((each, k) => (each === 0 ? [] : times(variables[k], each)));
    const start = entries.reduce((total, each, k) => total + each * origin[k], 0);
    program.costs.push([`slack${row}`, statement.slackPrice / measure]);
    for (const sign of isTie ? [1, -1] : [1]) {
      const least = (isTie ? 0 : measure) - sign * start;
      program.rows.push({ terms: [...times(terms, sign), [`slack${row}`, 1]], least });
    }
  });
  return program;
}

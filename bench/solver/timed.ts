import { createContext, runInContext } from "node:vm";

export const TIME_LIMIT = 2000;

export interface Run {
  readonly objective: number;
  /** Infinity for a run that was stopped. */
  readonly milliseconds: number;
}

const sandbox = createContext({});

/** A script's timeout is the one way to stop a solver that loops for ever. */
export function timed<T>(task: () => T, objective: (result: T) => number): Run {
  sandbox.task = (): [T, number] => {
    const start = performance.now();
    return [task(), performance.now() - start];
  };
  try {
    const [result, milliseconds] = runInContext("task()", sandbox, { timeout: TIME_LIMIT });
    return { objective: objective(result), milliseconds };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return { objective: Number.NaN, milliseconds: Infinity };
  }
}

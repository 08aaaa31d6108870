// BoTorch as a method, so that it meets the same simulated people. See pairwise_gp.py.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Attribute, Catalog, Item } from "../tastes/catalogs.ts";
import { type Dial, settingAt } from "../tastes/listeners.ts";
import type { Option } from "../tastes/person.ts";
import type { Method, Turn } from "../tastes/session.ts";

export interface Botorch {
  onCatalog(catalog: Catalog): Method;
  onDials(dials: readonly Dial[]): Method;
  stop(): void;
}

/** Between 0 and 1, as BoTorch expects. A grade is one column, and another category has one a value. */
function columnsOf(attribute: Attribute, items: readonly Item[]): number[][] {
  const cells = items.map(({ values }) => values[attribute.name]);
  if (attribute.type === "category" && !attribute.better)
    return attribute.values.map((value) => cells.map((cell) => Number(cell === value)));
  const amounts = cells.map((cell) =>
    attribute.type === "category" ? attribute.values.indexOf(String(cell)) : Number(cell),
  );
  const low = amounts.reduce((left, right) => Math.min(left, right));
  const high = amounts.reduce((left, right) => Math.max(left, right));
  return [amounts.map((amount) => (amount - low) / (high - low || 1))];
}

/** `python` is a program that can import botorch. It serves one person at a time. */
export function startBotorch(python: string): Botorch {
  const child = spawn(python, [join(import.meta.dirname, "pairwise_gp.py")], {
    stdio: ["pipe", "pipe", "inherit"],
    env: { ...process.env, OMP_NUM_THREADS: "1", MKL_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" },
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();

  /** A pick is the index of a candidate or, with none, a point of the unit cube. */
  function methodOf<Pick>(space: object, toOption: (pick: Pick) => Option): Method {
    const call = async (request: object): Promise<Turn & { options: Option[] }> => {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const line = await lines.next();
      if (line.done) throw new Error(`${python} stopped. Can it import botorch?`);
      const { picks, milliseconds } = JSON.parse(line.value);
      return { options: picks.map(toOption), milliseconds };
    };
    return {
      name: "BoTorch",
      advise: (seed) => ({
        start: () => call({ call: "start", seed, ...space }),
        answer: (_, chosen) => call({ call: "answer", chosen }),
        best: async () => (await call({ call: "best" })).options[0].values,
      }),
    };
  }

  return {
    onCatalog({ attributes, items }) {
      const columns = attributes.flatMap((attribute) => columnsOf(attribute, items));
      const candidates = items.map((_, row) => columns.map((column) => column[row]));
      return methodOf<number>({ candidates }, (index) => items[index]);
    },
    onDials: (dials) =>
      methodOf<number[]>({ dimensions: dials.length }, (point) => ({
        values: settingAt(dials, point),
      })),
    stop: () => child.stdin.end(),
  };
}

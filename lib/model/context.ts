import { sum } from "../math/vector.ts";
import { type Path, Problem, quote, quoteList } from "../problem.ts";
import type { ContextDefinition } from "./definition.ts";
import { byName, oneOrKeyed, own } from "./fields.ts";

/** For each context, the value that holds, or the chance of each value. */
export type Context = Readonly<Record<string, string | Readonly<Record<string, number>>>>;

export const contextSchema = byName<Context[string]>(
  "For each of the model's contexts: its value, or an object with the probability of each value.",
  oneOrKeyed("string"),
).optional();

/** Lets three probabilities be written as 0.33 each. */
const SUM_TOLERANCE = 0.02;

function checkChances(values: readonly string[], given: unknown, path: Path): void {
  if (typeof given === "string" && values.includes(given)) return;
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    const found = given === undefined ? "is missing" : `is ${quote(given)}`;
    throw new Problem(
      "invalid",
      `${found}; send one of ${quoteList(values)}, or their probabilities`,
      path,
    );
  }
  let total = 0;
  for (const [value, chance] of Object.entries(given)) {
    if (!values.includes(value)) {
      throw new Problem("invalid", `is not a value of this context; use ${quoteList(values)}`, [
        ...path,
        value,
      ]);
    }
    if (typeof chance !== "number" || !(chance >= 0 && chance <= 1)) {
      throw new Problem("invalid", `must be a number from 0 to 1, not ${quote(chance)}`, [
        ...path,
        value,
      ]);
    }
    total += chance;
  }
  if (Math.abs(total - 1) > SUM_TOLERANCE) {
    throw new Problem("invalid", `has probabilities that add up to ${total}; make that 1`, path);
  }
}

/** Every context of the model must be given, and no other. */
export function checkContext(
  definitions: readonly ContextDefinition[],
  context: Context | undefined,
  path: Path,
): void {
  const stray = Object.keys(context ?? {}).find(
    (key) => !definitions.some(({ name }) => name === key),
  );
  if (stray !== undefined) {
    throw new Problem("invalid", 'is not among the "contexts" of this model', [...path, stray]);
  }
  for (const { name, values } of definitions)
    checkChances(values, own(context, name), [...path, name]);
}

/** The chance of each value. They are equal where a stored context says nothing of any. */
export function chancesOf(
  { name, values }: ContextDefinition,
  context: Context | undefined,
): number[] {
  const given = own(context, name);
  const chances = values.map((value) =>
    typeof given === "string" ? Number(given === value) : (own(given, value) ?? 0),
  );
  const total = sum(chances);
  return chances.map((chance) => (total > 0 ? chance / total : 1 / values.length));
}

/** A definite context. Successive turns go through every value of each. */
export function contextInTurn(
  definitions: readonly ContextDefinition[],
  turn: number,
): Context | undefined {
  if (definitions.length === 0) return undefined;
  return Object.fromEntries(
    definitions.map(({ name, values }) => [name, values[turn % values.length]]),
  );
}

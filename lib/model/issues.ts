import type { z } from "zod";
import { type Path, Problem, quote, quoteList } from "../problem.ts";

type Issue = z.core.$ZodIssue;

function isWrongType(issues: readonly Issue[]): boolean {
  return issues.some(({ code, path }) => code === "invalid_type" && path.length === 0);
}

function valueAt(input: unknown, path: Path): unknown {
  return path.reduce(
    (value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key],
    input,
  );
}

function mismatch(expected: string, value: unknown): string {
  return value === undefined
    ? `is missing; send ${expected}`
    : `must be ${expected}, not ${quote(value)}`;
}

const TYPE_NAMES: Record<string, string> = {
  array: "an array",
  tuple: "an array",
  object: "an object",
  string: "a string",
  number: "a finite number",
  int: "a whole number",
  boolean: "true or false",
  nonoptional: "a value",
};

function typeName(issue: Issue): string {
  return issue.code === "invalid_type" ? (TYPE_NAMES[issue.expected] ?? issue.expected) : "";
}

/** Words the first thing that a schema found wrong with `input`. */
export function describeIssues(
  issues: readonly Issue[],
  input: unknown,
  parent: Path = [],
): Problem {
  // A misspelt field also shows as a missing one, but its spelling is the cause.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const path = [...parent, ...issue.path];
  const value = valueAt(input, path);
  const refuse = (detail: string, at: Path = path): Problem =>
    new Problem("invalid", at.length > 0 ? detail : `The body ${detail}`, at);
  switch (issue.code) {
    case "invalid_union": {
      if ("options" in issue && issue.options)
        return refuse(mismatch(`one of ${quoteList(issue.options)}`, value));
      const [meant] = issue.errors
        .filter((branch) => !isWrongType(branch))
        .sort((left, right) => left.length - right.length);
      if (meant) return describeIssues(meant, input, path);
      return refuse(
        mismatch([...new Set(issue.errors.map(([first]) => typeName(first)))].join(" or "), value),
      );
    }
    case "unrecognized_keys":
      return refuse("is not a known field; check its spelling, or leave it out", [
        ...path,
        issue.keys[0],
      ]);
    case "invalid_type":
      return refuse(mismatch(typeName(issue), value));
    case "invalid_value":
      return refuse(mismatch(`one of ${quoteList(issue.values)}`, value));
    case "too_small":
    case "too_big": {
      const [least, most] =
        issue.inclusive === false ? ["above", "below"] : ["at least", "at most"];
      const bound =
        issue.code === "too_small" ? `${least} ${issue.minimum}` : `${most} ${issue.maximum}`;
      if (issue.origin !== "string" && issue.origin !== "array")
        return refuse(mismatch(bound, value));
      const { length } = value as string | unknown[];
      return refuse(
        `has ${length} ${Array.isArray(value) ? "entries" : "characters"}; send ${bound}`,
      );
    }
    default:
      return refuse(issue.message);
  }
}

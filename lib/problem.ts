export type ProblemKind =
  | "malformed"
  | "unauthorized"
  | "capped"
  | "forbidden"
  | "not-found"
  | "conflict"
  | "too-large"
  | "unsupported-media-type"
  | "invalid"
  | "rate-limited"
  | "internal"
  | "out-of-space"
  | "unavailable"
  | "not-configured";

/** Where a value sits in the caller's input, such as `["options", 0, "values", "price"]`. */
export type Path = readonly PropertyKey[];

/** The one error that callers are meant to see. Its message names the cause and the mend. */
export class Problem extends Error {
  readonly kind: ProblemKind;
  readonly field: string | undefined;
  /** More about the cause, for a program to act on. */
  readonly facts: Record<string, unknown> = {};

  constructor(kind: ProblemKind, detail: string, path: Path = []) {
    const field = formatPath(path);
    super(field ? `${field}: ${detail}` : detail);
    this.name = "Problem";
    this.kind = kind;
    this.field = field || undefined;
  }

  with(facts: Record<string, unknown>): this {
    Object.assign(this.facts, facts);
    return this;
  }
}

/** For work that is only an aid, whose refusal must not fail the request. */
export function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

const LONGEST_QUOTE = 80;

function shorten(text: string): string {
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}

function formatPath(path: Path): string {
  return path
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${shorten(String(key))}`))
    .join("")
    .replace(/^\./, "");
}

/** A caller's value, short enough for a message. */
export function quote(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(shorten(value));
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}

const LONGEST_LIST = 12;

/** The valid choices, for a message that offers them as the mend. */
export function quoteList(values: readonly unknown[]): string {
  const shown = values.slice(0, LONGEST_LIST).map(quote).join(", ");
  return values.length > LONGEST_LIST ? `${shown} and ${values.length - LONGEST_LIST} more` : shown;
}

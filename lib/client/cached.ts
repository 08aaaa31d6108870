// The user's state as the device keeps it. A partial state lacks the crowd's scores for items, tags
// and open values, so it takes them from the state before it.
import type { State } from "./types.ts";

/** Changes with all that the crowd's scores depend on. */
const PRIOR = "Rather-Prior";

export interface Cached {
  /** It is `partial` while the crowd's scores are lacking, or may be out of date. */
  readonly state: State;
  readonly tag?: string | null;
  readonly prior?: string | null;
  /** Which of the scores are the user's own, where a partial state has told. */
  readonly own?: readonly string[];
}

function labelsOf({ weights, appeal }: State): string[] {
  return Object.entries({ ...weights, "": appeal }).flatMap(([name, scores]) =>
    Object.keys(scores ?? {}).map((label) => `${name}/${label}`),
  );
}

/** After an answer or an undo. Scores that may be out of date still serve while there is no network. */
export function afterStep(state: State, headers: Headers, earlier?: Cached): Cached {
  if (!state.partial) return { state };
  const [prior, own] = [headers.get(PRIOR), labelsOf(state)];
  if (!earlier) return { state, prior, own };
  const before = earlier.state;
  const weights = Object.entries(state.weights).map(([name, weight]) => [
    name,
    typeof weight === "object" ? { ...(before.weights[name] as object), ...weight } : weight,
  ]);
  // An undo can turn a score back into the crowd's, which the device then lacks.
  const stillOwn = new Set(own);
  const isWhole =
    !before.partial &&
    prior &&
    prior === earlier.prior &&
    earlier.own?.every((label) => stillOwn.has(label));
  const merged = {
    weights: Object.fromEntries(weights),
    appeal: { ...before.appeal, ...state.appeal },
    partial: isWhole ? undefined : state.partial,
  };
  return { state: { ...state, ...merged }, prior, own };
}

/** After reading the whole state. */
export function afterRead(state: State, headers: Headers, earlier?: Cached): Cached {
  const prior = headers.get(PRIOR);
  const isSame = earlier?.state.version === state.version && earlier.prior === prior;
  return { state, tag: headers.get("ETag"), prior, own: isSame ? earlier.own : undefined };
}

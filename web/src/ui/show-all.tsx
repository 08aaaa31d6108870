import type { VNode } from "preact";
import { useState } from "preact/hooks";

/** The first few of a list, and a button for the rest. */
export function useFirst<T>(all: readonly T[], count: number): [readonly T[], VNode | false] {
  const [showsAll, setShowsAll] = useState(false);
  return [
    showsAll ? all : all.slice(0, count),
    all.length > count && (
      <button type="button" class="button quiet" onClick={() => setShowsAll(!showsAll)}>
        {showsAll ? "Show fewer" : `Show all ${all.length}`}
      </button>
    ),
  ];
}

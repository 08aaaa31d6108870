import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { toWords } from "../text/names.ts";
import { formatPercent, toLength } from "../text/numbers.ts";

const SHOWN = 7;

interface Props {
  readonly importance: Record<string, number>;
  readonly ranges?: Record<string, number[]>;
}

export function Importances({ importance, ranges }: Props): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const sorted = Object.entries(importance).sort(([, left], [, right]) => right - left);
  const scale = Math.max(...Object.values(importance), ...Object.values(ranges ?? {}).flat()) || 1;
  return (
    <>
      <ul class="importances">
        {sorted.slice(0, showsAll ? undefined : SHOWN).map(([name, share]) => {
          const [low, high] = ranges?.[name] ?? [];
          return (
            <li key={name}>
              <span class="clip" title={name}>
                {toWords(name)}
              </span>
              <span class="track">
                <span class="fill" style={{ width: toLength(share / scale) }} />
                {ranges && (
                  <span
                    class="interval"
                    style={{ left: toLength(low / scale), width: toLength((high - low) / scale) }}
                  />
                )}
              </span>
              <b>{formatPercent(share)}</b>
              {ranges && <small>{`${Math.round(low * 100)}–${Math.round(high * 100)}%`}</small>}
            </li>
          );
        })}
      </ul>
      {sorted.length > SHOWN && (
        <button type="button" class="button quiet" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${sorted.length}`}
        </button>
      )}
    </>
  );
}

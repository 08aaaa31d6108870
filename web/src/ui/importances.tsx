import type { VNode } from "preact";
import { toWords } from "../text/names.ts";
import { formatPercent, toLength } from "../text/numbers.ts";
import { useFirst } from "./show-all.tsx";

const SHOWN = 7;

interface Props {
  readonly importance: Record<string, number>;
  readonly ranges?: Record<string, number[]>;
}

export function Importances({ importance, ranges }: Props): VNode {
  const sorted = Object.entries(importance).sort(([, left], [, right]) => right - left);
  const [shown, showAll] = useFirst(sorted, SHOWN);
  const scale = Math.max(...Object.values(importance), ...Object.values(ranges ?? {}).flat()) || 1;
  return (
    <>
      <ul class="importances">
        {shown.map(([name, share]) => {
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
      {showAll}
    </>
  );
}

import type { VNode } from "preact";
import type { Tradeoffs } from "../../../lib/client/index.ts";
import { toWords } from "../text/names.ts";
import { Scroller } from "../ui/scroller.tsx";

/** With more attributes than this, a cell has no room for its number. */
const ROOM = 8;

/** Cells grow with the square, and past this many attributes they are too many to read or draw. */
const MOST = 48;

function formatEntry(entry: number): string {
  return entry.toFixed(2).replace("-0.00", "0.00").replace("-", "−");
}

export function HeatMap({ title, tradeoffs }: { title: string; tradeoffs: Tradeoffs }): VNode {
  const names = tradeoffs.attributes.slice(0, MOST).map(toWords);
  const isDense = names.length > ROOM;
  return (
    <>
      <Scroller title={title}>
        <table class={isDense ? "heat dense" : "heat"} style={{ "--columns": names.length }}>
          <thead>
            <tr>
              <td />
              {names.map((name, column) => (
                <th key={column} scope="col" title={name}>
                  <span class="clip">{name}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {tradeoffs.matrix.slice(0, MOST).map((entries, row) => (
              <tr key={row}>
                <th scope="row" title={names[row]}>
                  <span class="clip">{names[row]}</span>
                </th>
                {entries.slice(0, MOST).map((entry, column) => (
                  <td
                    key={column}
                    class={row === column ? "own" : entry < 0 ? "rival" : "ally"}
                    style={{ "--heat": Math.abs(entry) }}
                    title={`${names[column]} follows ${names[row]} by ${formatEntry(entry)}`}
                  >
                    {!isDense && formatEntry(entry)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {tradeoffs.attributes.length > MOST && (
        <p class="muted small">
          The first {MOST} of {tradeoffs.attributes.length} attributes.
        </p>
      )}
      <p class="legend">
        Moves against <span /> Moves with
      </p>
    </>
  );
}

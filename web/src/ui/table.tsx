import type { ComponentChildren, VNode } from "preact";
import { Scroller } from "./scroller.tsx";

interface Props {
  readonly title: string;
  readonly headers: readonly string[];
  /** It scrolls sideways on a phone, where the rows of any other are stacked. */
  readonly isWide?: boolean;
  readonly rows: readonly { readonly key: unknown; readonly cells: ComponentChildren[] }[];
}

export function Table({ title, headers, rows, isWide }: Props): VNode {
  return (
    <Scroller title={title}>
      <table class={isWide ? "table wide" : "table stacks"}>
        <thead>
          <tr>
            {headers.map((header, column) => (
              <th key={column} scope="col">
                {header || <span class="unseen">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, cells }) => (
            <tr key={key}>
              {cells.map((cell, column) => (
                <td
                  key={column}
                  data-header={headers[column]}
                  class={headers[column] ? undefined : "actions"}
                >
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

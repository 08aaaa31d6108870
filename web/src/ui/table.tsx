import type { ComponentChildren, VNode } from "preact";
import { Scroller } from "./panel.tsx";

interface Props {
  readonly title: string;
  readonly headers: readonly string[];
  readonly rows: readonly { readonly key: unknown; readonly cells: ComponentChildren[] }[];
}

export function Table({ title, headers, rows }: Props): VNode {
  return (
    <Scroller title={title}>
      <table class="table">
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
                <td key={column} class={headers[column] ? undefined : "actions"}>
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

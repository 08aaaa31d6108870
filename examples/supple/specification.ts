import type { Size } from "../../lib/layout/definition.ts";
import type { DeviceName } from "./devices.ts";

/** What an element holds, with no word on how it is shown. */
export type ElementType =
  | { readonly type: "boolean" }
  | { readonly type: "number"; readonly steps: number }
  | { readonly type: "choice"; readonly values: readonly string[] }
  | { readonly type: "text"; readonly characters: number; readonly lines: number }
  | { readonly type: "status"; readonly characters: number }
  | { readonly type: "action" }
  | { readonly type: "table"; readonly rows: number; readonly columns: number }
  | { readonly type: "image"; readonly width: number; readonly height: number }
  | { readonly type: "container"; readonly children: readonly Element[] };

export type Element = ElementType & {
  readonly id: string;
  readonly label: string;
  /** Elements that share a group are shown alike. */
  readonly group?: string | undefined;
};

/** SUPPLE's functional specification, with a screen on each device that is too small for comfort. */
export interface Specification {
  readonly root: Element;
  readonly screens: Record<DeviceName, Size>;
}

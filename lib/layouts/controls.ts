import { z } from "zod";
import { idSchema } from "../model/fields.ts";

/** What a part of a screen holds, with no word on how it is shown. Other fields are passed along. */
export interface Control {
  readonly label: string;
  /** One that the device has widgets for. With `children`, it is `container` by default. */
  readonly type?: string;
  /** By default the label in lower case, with a dash for each space. */
  readonly id?: string;
  /** Controls that share a group are shown alike. */
  readonly group?: string;
  readonly children?: readonly Control[];
  /** Of a `number`: how many values it can take. */
  readonly steps?: number;
  /** Of a `choice`. */
  readonly values?: readonly string[];
  /** Of a `text` or a `status`. */
  readonly characters?: number;
  readonly lines?: number;
  /** Of a `table`. */
  readonly rows?: number;
  readonly columns?: number;
  /** Of an `image`, in pixels. */
  readonly width?: number;
  readonly height?: number;
  readonly [field: string]: unknown;
}

const count = z.int().min(1).optional();

export const controlSchema: z.ZodType<Control> = z
  .looseObject({
    label: z.string(),
    type: z.string().optional(),
    id: idSchema.optional(),
    group: idSchema.optional(),
    get children() {
      return z.array(controlSchema).min(1).optional();
    },
    steps: count,
    values: z.array(z.string()).min(1).optional(),
    characters: count,
    lines: count,
    rows: count,
    columns: count,
    width: count,
    height: count,
  })
  .refine(({ type, values }) => type !== "choice" || values, {
    error: "is missing; list what there is to choose from",
    path: ["values"],
  })
  .refine(({ type, children }) => type !== "container" || children, {
    error: "is missing; list the controls that it holds",
    path: ["children"],
  });

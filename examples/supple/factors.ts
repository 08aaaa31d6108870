// A reconstruction of SUPPLE's cost function, whose factors and weights are not public. The paper
// names a few factors (eq. 1 and 4). The rest, and every weight here, are made up.

import type { Attribute } from "../../lib/attributes/index.ts";
import { type Random, randomNormal } from "../../lib/math/random.ts";
import type { Vector } from "../../lib/math/vector.ts";
import type { ModelDefinition } from "../../lib/model/definition.ts";
import type { DeviceName } from "./devices.ts";

/** The cost on each device: of being true or, for a number, of the top of its range. */
type Row = readonly [pointer: number, touch: number, top?: number];

/** They overlap as in eq. 4: a menu that holds numbers pays for `menu` and for `menuForNumber`. */
const FACTORS = {
  checkbox: [0.3, 1.6],
  toggle: [1.2, 0.3],
  radio: [0.3, 0.3],
  horizontalRadio: [0.3, 0.1],
  radioForBoolean: [1.4, 1.8],
  radioButtons: [0.8, 0.8, 8],
  menu: [1.2, 2],
  menuForNumber: [1, 1],
  menuEntries: [1, 2, 30],
  slider: [0.3, 0.3],
  horizontalSlider: [0.1, 0.1],
  verticalSlider: [0.8, 0.5],
  shortSlider: [0.7, 1.2],
  spinner: [2.6, 1.8],
  spinnerForChoice: [2, 1.6],
  spinnerSteps: [2, 2.6, 30],
  textField: [0.3, 0.5],
  fieldForNumber: [3.6, 6],
  hiddenText: [2.4, 3, 1],
  readout: [0.2, 0.2],
  list: [0.4, 0.4],
  listForChoice: [0.3, 0.6],
  hiddenRows: [3, 2, 1],
  hiddenColumns: [4, 4.5, 1],
  button: [0.2, 0.2],
  iconOnly: [1, 0.4],
  link: [1.8, 3],
  picture: [0.2, 0.2],
  downsampling: [4, 3, 1],
  cropping: [7, 4.5, 1],
  popUp: [6, 5],
  smallTarget: [0.4, 3],
  labelAbove: [0.3, 0.1],
  row: [0.2, 0.5],
  rowLength: [0.6, 1.2, 6],
  column: [0.2, 0.1],
  unframed: [1.2, 0.8],
  tabs: [2.4, 1.6],
  sideTabs: [0.5, 1.2],
  paneMenu: [5, 4],
  panes: [1.2, 1.2, 6],
  innerPanes: [1.6, 2],
} as const satisfies Record<string, Row>;

export type FactorName = keyof typeof FACTORS;

/** A factor with a range is a number. Any other is there or not. */
export type Costs = {
  [Name in FactorName]?: (typeof FACTORS)[Name]["length"] extends 3 ? number : boolean;
};

const ROWS: [string, Row][] = Object.entries(FACTORS);

export const suppleModel: ModelDefinition = {
  learner: "max-margin",
  attributes: ROWS.map(
    ([name, [, , top]]): Attribute =>
      top === undefined
        ? { name, type: "boolean", better: "lower", default: false }
        : { name, type: "number", better: "lower", default: 0, range: [0, top], shape: "line" },
  ),
};

/** Per factor of `suppleModel`. All are positive, so every rendering has a positive cost. */
export function targetWeights(device: DeviceName): Vector {
  const costs = ROWS.map(([, [pointer, touch]]) => (device === "pointer" ? pointer : touch));
  // The last three factors are the user's own, which no rendering has.
  return Float64Array.of(...costs, 0, 0, 0);
}

/** Two in three of a simulated user's weights are within a factor of 1.65 of the device's. */
const SPREAD = 0.5;

/** Log-normal around the device's target weights, which keeps them positive. */
export function simulatedWeights(device: DeviceName, random: Random, spread = SPREAD): Vector {
  return targetWeights(device).map((weight) => weight * Math.exp(spread * randomNormal(random)));
}

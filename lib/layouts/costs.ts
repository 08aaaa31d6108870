// A reconstruction of SUPPLE's cost function, whose factors and weights are not public. The ARNAULD
// paper names a few factors (eq. 1 and 4). The rest, and every cost here, are made up.

/** What it costs that a factor is true or, for a number, that it is `per`. */
export type Cost = number | { readonly cost: number; readonly per: number };

export type Costs = Readonly<Record<string, Cost>>;

type Row = readonly [pointer: number, touch: number, per?: number];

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

/** The factors that the kit's own widgets have. */
export type KitValues = {
  [Name in keyof typeof FACTORS]?: (typeof FACTORS)[Name]["length"] extends 3 ? number : boolean;
};

function column(index: 0 | 1): Costs {
  return Object.fromEntries(
    Object.entries<Row>(FACTORS).map(([name, { [index]: cost, 2: per }]) => [
      name,
      per === undefined ? cost : { cost, per },
    ]),
  );
}

export const COSTS = { pointer: column(0), touch: column(1) };

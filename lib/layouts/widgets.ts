// The widgets that the kit offers for each type of control. Every size here is made up.
import type { Arrangement } from "../layout/definition.ts";
import type { Control } from "./controls.ts";
import type { KitValues } from "./costs.ts";

/** What sets a widget's size, in pixels. */
export interface Metrics {
  /** The side of something that is easy to hit. */
  readonly target: number;
  /** The side of something that can just be hit. */
  readonly smallTarget: number;
  /** The width of a character. */
  readonly character: number;
  /** The height of a line of text. */
  readonly line: number;
  /** What a frame adds to a container's width and height. */
  readonly frame: number;
}

/** One way to show a control. */
export interface Widget {
  readonly id: string;
  /** What to draw, where several widgets are one kind in different sizes. By default, the id. */
  readonly kind?: string;
  /** Without the label. A container's are added to what its children take. */
  readonly width: number;
  readonly height: number;
  /** Its factors, by their names in the device's `costs`. */
  readonly values: Readonly<Record<string, boolean | number | undefined>>;
  /** A container's widget must have it. */
  readonly arrange?: Arrangement;
  /** False if it shows the label itself, or none. Otherwise the label goes left of it or above it. */
  readonly needsLabel?: boolean;
}

export type WidgetMaker = (control: Control, metrics: Metrics, isRoot: boolean) => Widget[];

/** Lengths in targets. */
const SLIDER = { long: 6, short: 3 };
/** Lengths in characters. */
const DIGITS = 4;
const TABLE_COLUMN = 14;
const SHORT_LIST_ROWS = 3;
/** The shares of a text, a table or a picture that its smaller widgets show. */
const SHARES = { full: 1, most: 0.75, half: 0.5 };

function widget(
  id: string,
  kind: string,
  width: number,
  height: number,
  values: KitValues,
): Widget {
  return { id, kind, width: Math.ceil(width), height: Math.ceil(height), values };
}

function unlabelled(each: Widget): Widget {
  return { ...each, needsLabel: false };
}

function longest(texts: readonly string[]): number {
  return Math.max(...texts.map(({ length }) => length));
}

function forBoolean(_: Control, { target, smallTarget, character }: Metrics): Widget[] {
  const radio = { radio: true, horizontalRadio: true, radioForBoolean: true, radioButtons: 2 };
  return [
    widget("checkbox", "checkbox", target, target, { checkbox: true }),
    widget("small-checkbox", "checkbox", smallTarget, smallTarget, {
      checkbox: true,
      smallTarget: true,
    }),
    widget("toggle", "toggle", 1.5 * target, target, { toggle: true }),
    widget("radio-row", "radio-row", 2 * (target + DIGITS * character), target, radio),
  ];
}

function forNumber({ steps = 11 }: Control, { target, smallTarget, character }: Metrics): Widget[] {
  const [long, short, digits] = [SLIDER.long * target, SLIDER.short * target, DIGITS * character];
  const across = { slider: true, horizontalSlider: true };
  const spinner = { spinner: true, spinnerSteps: steps };
  return [
    widget("slider", "slider", long, target, across),
    widget("short-slider", "slider", short, target, { ...across, shortSlider: true }),
    widget("vertical-slider", "vertical-slider", target, long, {
      slider: true,
      verticalSlider: true,
    }),
    widget("menu", "menu", digits + smallTarget, target, {
      menu: true,
      menuForNumber: true,
      menuEntries: steps,
    }),
    widget("spinner", "spinner", digits + smallTarget, target, spinner),
    widget("field", "field", digits, target, { textField: true, fieldForNumber: true }),
  ];
}

function forChoice(
  { values = [] }: Control,
  { target, smallTarget, character }: Metrics,
): Widget[] {
  const count = values.length;
  const word = longest(values) * character;
  const radio = { radio: true, radioButtons: count };
  const rows = Math.min(count, SHORT_LIST_ROWS);
  return [
    widget("radio", "radio", target + word, count * target, radio),
    widget("small-radio", "radio", smallTarget + word, count * smallTarget, {
      ...radio,
      smallTarget: true,
    }),
    widget("radio-row", "radio-row", count * (target + word), target, {
      ...radio,
      horizontalRadio: true,
    }),
    widget("list", "list", word + smallTarget, rows * target, {
      list: true,
      listForChoice: true,
      hiddenRows: 1 - rows / count,
    }),
    widget("menu", "menu", word + smallTarget, target, { menu: true, menuEntries: count }),
    widget("spinner", "spinner", word + smallTarget, target, {
      spinner: true,
      spinnerForChoice: true,
      spinnerSteps: count,
    }),
  ];
}

function forAction(
  { label }: Control,
  { target, smallTarget, character, line }: Metrics,
): Widget[] {
  const word = label.length * character;
  return [
    widget("button", "button", word + target, target, { button: true }),
    widget("small-button", "button", word + smallTarget, smallTarget, {
      button: true,
      smallTarget: true,
    }),
    widget("icon", "icon", target, target, { button: true, iconOnly: true }),
    widget("link", "link", word, line, { link: true }),
  ].map(unlabelled);
}

function inShares(make: (name: string, share: number) => Widget[]): Widget[] {
  return Object.entries(SHARES).flatMap(([name, share]) => make(name, share));
}

/** A button that opens the element in a window of its own. */
function popUp(label: string, { target, character }: Metrics): Widget {
  const width = label.length * character + target;
  return unlabelled(widget("pop-up", "pop-up", width, target, { popUp: true }));
}

function forContainer({ children = [] }: Control, metrics: Metrics, isRoot: boolean): Widget[] {
  const { target, character, line, frame } = metrics;
  const box = (
    id: string,
    arrange: Arrangement,
    width: number,
    height: number,
    values: KitValues,
  ): Widget => ({ ...widget(id, id, width, height, values), arrange });
  const row = { row: true, rowLength: children.length };
  const panes = { panes: children.length, innerPanes: !isRoot };
  const tabWidth = longest(children.map(({ label }) => label)) * character + frame;
  return [
    box("column", "column", frame, frame + line, { column: true }),
    box("row", "row", frame, frame + line, row),
    box("bare-column", "column", 0, 0, { column: true, unframed: true }),
    box("bare-row", "row", 0, 0, { ...row, unframed: true }),
    box("tabs", "stack", frame, frame + target, { ...panes, tabs: true }),
    box("side-tabs", "stack", frame + tabWidth, frame, { ...panes, tabs: true, sideTabs: true }),
    box("pane-menu", "stack", 0, target, { ...panes, paneMenu: true }),
  ];
}

function forStatus({ characters = 20 }: Control, { character, line }: Metrics): Widget[] {
  return inShares((name, share) => {
    const values = { readout: true, hiddenText: 1 - share };
    return [widget(`${name}-readout`, "readout", share * characters * character, line, values)];
  }).map(unlabelled);
}

function forText({ label, characters = 20, lines = 1 }: Control, metrics: Metrics): Widget[] {
  const { target, character, line } = metrics;
  const fields = inShares((name, share) => {
    const shown = Math.ceil(share * lines);
    const [width, height] = [share * characters * character, target + (shown - 1) * line];
    const values = { textField: true, hiddenText: 1 - (share * shown) / lines };
    return [widget(`${name}-field`, "field", width, height, values)];
  });
  return [...fields, popUp(label, metrics)];
}

function forTable({ label, rows = 8, columns = 2 }: Control, metrics: Metrics): Widget[] {
  const { target, character } = metrics;
  const tables = inShares((name, share) =>
    [columns, Math.ceil(columns / 2)].map((shown, isNarrow) => {
      const values = { list: true, hiddenRows: 1 - share, hiddenColumns: 1 - shown / columns };
      const id = `${name}-${isNarrow ? "narrow-table" : "table"}`;
      return widget(id, "table", shown * TABLE_COLUMN * character, share * rows * target, values);
    }),
  );
  return [...tables.map(unlabelled), popUp(label, metrics)];
}

function forImage({ label, width = 240, height = 180 }: Control, metrics: Metrics): Widget[] {
  const pictures = inShares((name, share) => {
    const scaled = widget(`${name}-picture`, "picture", share * width, share * height, {
      picture: true,
      downsampling: 1 - share ** 2,
    });
    const cropped = widget(`${name}-strip`, "scrolling-picture", width, share * height, {
      picture: true,
      cropping: 1 - share,
    });
    return share < 1 ? [scaled, cropped] : [scaled];
  });
  return [...pictures.map(unlabelled), popUp(label, metrics)];
}

/** By the type of control. */
export const WIDGETS: Readonly<Record<string, WidgetMaker>> = {
  boolean: forBoolean,
  number: forNumber,
  choice: forChoice,
  text: forText,
  status: forStatus,
  action: forAction,
  table: forTable,
  image: forImage,
  container: forContainer,
};

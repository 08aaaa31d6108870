// The widget set of the SUPPLE reconstruction. Every size here is made up.
import type { Arrangement } from "../../lib/layout/definition.ts";
import type { Device } from "./devices.ts";
import type { Costs } from "./factors.ts";
import type { Element } from "./specification.ts";

export interface Widget {
  readonly id: string;
  /** What to draw. Several widgets may be one kind in different sizes. */
  readonly kind: string;
  readonly width: number;
  readonly height: number;
  readonly costs: Costs;
  readonly arrange?: Arrangement;
  readonly label?: "left" | "above";
}

/** Lengths in targets. */
const SLIDER = { long: 6, short: 3 };
/** Lengths in characters. */
const DIGITS = 4;
const TABLE_COLUMN = 14;
const SHORT_LIST_ROWS = 3;
/** The shares of a text, a table or a picture that its smaller widgets show. */
const SHARES = { full: 1, most: 0.75, half: 0.5 };

function widget(id: string, kind: string, width: number, height: number, costs: Costs): Widget {
  return { id, kind, width: Math.ceil(width), height: Math.ceil(height), costs };
}

function longest(texts: readonly string[]): number {
  return Math.max(...texts.map(({ length }) => length));
}

function forBoolean({ target, smallTarget, character }: Device): Widget[] {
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

function forNumber(steps: number, { target, smallTarget, character }: Device): Widget[] {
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
  values: readonly string[],
  { target, smallTarget, character }: Device,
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

function forAction(label: string, { target, smallTarget, character, line }: Device): Widget[] {
  const word = label.length * character;
  return [
    widget("button", "button", word + target, target, { button: true }),
    widget("small-button", "button", word + smallTarget, smallTarget, {
      button: true,
      smallTarget: true,
    }),
    widget("icon", "icon", target, target, { button: true, iconOnly: true }),
    widget("link", "link", word, line, { link: true }),
  ];
}

function inShares(make: (name: string, share: number) => Widget[]): Widget[] {
  return Object.entries(SHARES).flatMap(([name, share]) => make(name, share));
}

/** A button that opens the element in a window of its own. */
function popUp(label: string, { target, character }: Device): Widget {
  return widget("pop-up", "pop-up", label.length * character + target, target, { popUp: true });
}

function withLabel(label: string, { character, line }: Device, bare: Widget[]): Widget[] {
  const length = (label.length + 1) * character;
  return bare.flatMap((each): Widget[] => [
    { ...each, label: "left", width: each.width + length },
    {
      ...each,
      id: `${each.id}-under-label`,
      label: "above",
      width: Math.max(each.width, length),
      height: each.height + line,
      costs: { ...each.costs, labelAbove: true },
    },
  ]);
}

function forContainer(children: readonly Element[], isRoot: boolean, device: Device): Widget[] {
  const { target, character, line, frame } = device;
  const box = (
    id: string,
    arrange: Arrangement,
    width: number,
    height: number,
    costs: Costs,
  ): Widget => ({
    ...widget(id, id, width, height, costs),
    arrange,
  });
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

/** Every way that a device has to show an element. */
export function widgetsFor(element: Element, device: Device, isRoot: boolean): Widget[] {
  const { label } = element;
  const { target, character, line } = device;
  switch (element.type) {
    case "container":
      return forContainer(element.children, isRoot, device);
    case "action":
      return forAction(label, device);
    case "boolean":
      return withLabel(label, device, forBoolean(device));
    case "number":
      return withLabel(label, device, forNumber(element.steps, device));
    case "choice":
      return withLabel(label, device, forChoice(element.values, device));
    case "status":
      return inShares((name, share) => [
        widget(`${name}-readout`, "readout", share * element.characters * character, line, {
          readout: true,
          hiddenText: 1 - share,
        }),
      ]);
    case "text": {
      const fields = inShares((name, share) => {
        const lines = Math.ceil(share * element.lines);
        const width = share * element.characters * character;
        const costs = { textField: true, hiddenText: 1 - (share * lines) / element.lines };
        return [widget(`${name}-field`, "field", width, target + (lines - 1) * line, costs)];
      });
      return [...withLabel(label, device, fields), popUp(label, device)];
    }
    case "table": {
      const { rows, columns } = element;
      const tables = inShares((name, share) =>
        [columns, Math.ceil(columns / 2)].map((shown, isNarrow) => {
          const costs = { list: true, hiddenRows: 1 - share, hiddenColumns: 1 - shown / columns };
          const id = `${name}-${isNarrow ? "narrow-table" : "table"}`;
          return widget(
            id,
            "table",
            shown * TABLE_COLUMN * character,
            share * rows * target,
            costs,
          );
        }),
      );
      return [...tables, popUp(label, device)];
    }
    case "image": {
      const { width, height } = element;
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
      return [...pictures, popUp(label, device)];
    }
  }
}

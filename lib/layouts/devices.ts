import type { Attribute } from "../attributes/index.ts";
import type { ModelDefinition } from "../model/definition.ts";
import { own } from "../model/fields.ts";
import { COSTS, type Costs } from "./costs.ts";
import { type Metrics, WIDGETS, type WidgetMaker } from "./widgets.ts";

/** SUPPLE's device description: how large things are, what can be drawn, and what each costs. */
export interface Device extends Metrics {
  /** By the type of control. */
  readonly widgets: Readonly<Record<string, WidgetMaker>>;
  /** What a newcomer is taken to mind, by factor. */
  readonly costs: Costs;
}

export type DeviceName = "pointer" | "touch";

const shared = { frame: 8, widgets: WIDGETS };

export const devices: Readonly<Record<DeviceName, Device>> = {
  pointer: { ...shared, target: 24, smallTarget: 16, character: 7, line: 16, costs: COSTS.pointer },
  touch: { ...shared, target: 44, smallTarget: 28, character: 8, line: 20, costs: COSTS.touch },
};

export interface DeviceChanges extends Partial<Device> {
  /** The ids or kinds of the base's widgets that the app cannot draw. */
  readonly without?: readonly string[];
}

/** The base, with `widgets` and `costs` added to its own. Each replaces one of the same id or name. */
export function extendDevice(base: Device, changes: DeviceChanges): Device {
  const { without = [], widgets = {}, costs, ...metrics } = changes;
  const makerOf =
    (type: string): WidgetMaker =>
    (...parameters) => {
      const added = own(widgets, type)?.(...parameters) ?? [];
      const gone = new Set([...without, ...added.map(({ id }) => id)]);
      const inherited = own(base.widgets, type)?.(...parameters) ?? [];
      const kept = inherited.filter(
        ({ id, kind = id }) => !gone.has(id) && !without.includes(kind),
      );
      return [...kept, ...added];
    };
  const types = Object.keys({ ...base.widgets, ...widgets });
  return {
    ...base,
    ...metrics,
    widgets: Object.fromEntries(types.map((type) => [type, makerOf(type)])),
    costs: { ...base.costs, ...costs },
  };
}

/** The model that scores a device's layouts. A newcomer starts from the device's costs. */
export function layoutModel({ costs }: Device): ModelDefinition {
  const factors = Object.entries(costs);
  const attributes = factors.map(
    ([name, cost]): Attribute =>
      typeof cost === "number"
        ? { name, type: "boolean", better: "lower", default: false }
        : {
            name,
            type: "number",
            better: "lower",
            default: 0,
            range: [0, cost.per],
            shape: "line",
          },
  );
  const weights = Object.fromEntries(
    factors.map(([name, cost]) => [name, typeof cost === "number" ? -cost : -cost.cost / cost.per]),
  );
  return { learner: "max-margin", attributes, prior: { weights } };
}

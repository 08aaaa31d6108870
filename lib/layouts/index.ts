// `rather/layouts`: from a list of controls to a screen. Every name here is a promise to users.
export type { Control } from "./controls.ts";
export type { Cost, Costs } from "./costs.ts";
export {
  type Device,
  type DeviceChanges,
  type DeviceName,
  devices,
  extendDevice,
  layoutModel,
} from "./devices.ts";
export { toLayout } from "./to-layout.ts";
export { type Placed, toScreen } from "./to-screen.ts";
export type { Metrics, Widget, WidgetMaker } from "./widgets.ts";

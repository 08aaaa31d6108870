import type { Example } from "../index.ts";
import type { DeviceName } from "./devices.ts";
import { suppleModel } from "./factors.ts";
import { INTERFACES } from "./interfaces.ts";
import { toLayout } from "./layout.ts";

/** Each device is a model of its own, since a widget that suits a mouse may not suit a finger. */
export function supple(device: DeviceName): Example {
  const layouts = Object.entries(INTERFACES).map(([id, specification]) => [
    id,
    toLayout(specification, device),
  ]);
  return { model: suppleModel, items: [], layouts: Object.fromEntries(layouts) };
}

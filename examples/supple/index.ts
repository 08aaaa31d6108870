import { type DeviceName, devices, layoutModel } from "../../lib/layouts/index.ts";
import type { ModelDefinition } from "../../lib/model/definition.ts";
import type { Example } from "../index.ts";
import { INTERFACES, type InterfaceName, suppleLayout } from "./interfaces.ts";

const { prior: _costs, ...factors } = layoutModel(devices.pointer);

/** The kit's factors without its costs, which ARNAULD is there to learn. */
export const suppleModel: ModelDefinition = factors;

/** Each device is a model of its own, since a widget that suits a mouse may not suit a finger. */
export function supple(device: DeviceName): Example {
  const names = Object.keys(INTERFACES) as InterfaceName[];
  const layouts = Object.fromEntries(names.map((name) => [name, suppleLayout(name, device)]));
  return { model: suppleModel, items: [], layouts };
}

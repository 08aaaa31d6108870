// Simulated users of the SUPPLE reconstruction.
import { type DeviceName, devices, layoutModel } from "../../lib/layouts/index.ts";
import { type Random, randomNormal } from "../../lib/math/random.ts";
import type { Vector } from "../../lib/math/vector.ts";
import { createModel } from "../../lib/model/model.ts";

/** The device's costs, per factor of `suppleModel`. All are positive, and so is any rendering's. */
export function targetWeights(device: DeviceName): Vector {
  const { weights, unit } = createModel(layoutModel(devices[device])).prior;
  return weights.map((weight) => weight * unit);
}

/** Two in three of a simulated user's weights are within a factor of 1.65 of the device's. */
const SPREAD = 0.5;

/** Log-normal around the device's target weights, which keeps them positive. */
export function simulatedWeights(device: DeviceName, random: Random): Vector {
  return targetWeights(device).map((weight) => weight * Math.exp(SPREAD * randomNormal(random)));
}

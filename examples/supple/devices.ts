export type DeviceName = "pointer" | "touch";

/** What sets a widget's size, in pixels. The figures are made up. */
export interface Device {
  /** The side of something that is easy to hit. */
  readonly target: number;
  /** The side of something that can just be hit. */
  readonly smallTarget: number;
  readonly character: number;
  readonly line: number;
  readonly frame: number;
}

export const DEVICES: Record<DeviceName, Device> = {
  pointer: { target: 24, smallTarget: 16, character: 7, line: 16, frame: 8 },
  touch: { target: 44, smallTarget: 28, character: 8, line: 20, frame: 8 },
};

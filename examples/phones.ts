// A shop's phones. Every brand, name and figure here is made up.
import type { Example } from "./index.ts";

type Phone = [
  name: string,
  price: number,
  screen: number,
  battery: number,
  camera: number,
  waterproof: boolean,
];

const PHONES: Phone[] = [
  ["Acme Pebble", 129, 4.7, 14, 41, false],
  ["Acme Pebble Plus", 179, 5.5, 19, 46, false],
  ["Acme Brick", 249, 5.8, 38, 44, true],
  ["Acme Slate", 299, 6.5, 24, 58, false],
  ["Acme Slate Max", 379, 6.9, 29, 60, false],
  ["Acme Trail", 449, 6.1, 34, 63, true],
  ["Acme Lens", 529, 6.2, 17, 86, false],
  ["Acme Summit", 699, 6.7, 31, 82, true],
  ["Nimbus Dot", 159, 4.2, 11, 52, false],
  ["Nimbus Air", 269, 5.4, 15, 66, false],
  ["Nimbus Rain", 339, 5.6, 20, 61, true],
  ["Nimbus Wide", 219, 6.8, 21, 45, false],
  ["Nimbus Long", 419, 6.4, 40, 55, false],
  ["Nimbus Storm", 579, 6.0, 25, 78, true],
  ["Nimbus Studio", 649, 6.6, 22, 91, false],
  ["Nimbus Sky", 829, 7.0, 33, 88, true],
  ["Zenith Go", 199, 5.9, 26, 40, false],
  ["Zenith Mini", 399, 4.9, 16, 74, true],
  ["Zenith One", 479, 6.1, 23, 76, false],
  ["Zenith Dive", 319, 6.3, 18, 53, true],
  ["Zenith Mini Pro", 619, 5.2, 19, 90, true],
  ["Zenith Endure", 559, 5.7, 39, 68, true],
  ["Zenith Pro", 779, 6.3, 27, 95, true],
  ["Zenith Ultra", 899, 6.9, 30, 99, true],
];

export const phones: Example = {
  model: {
    learner: "max-margin",
    attributes: [
      { name: "price", type: "number", better: "lower", range: [100, 900], unit: "USD" },
      { name: "screen", type: "number", range: [4, 7], unit: "in" },
      { name: "battery", type: "number", better: "higher", range: [10, 40], unit: "h" },
      { name: "camera", type: "number", better: "higher", range: [40, 100] },
      { name: "waterproof", type: "boolean", better: "higher" },
      { name: "brand", type: "category", values: ["acme", "nimbus", "zenith"] },
    ],
  },
  items: PHONES.map(([name, price, screen, battery, camera, waterproof]) => {
    const words = name.toLowerCase().split(" ");
    const values = { price, screen, battery, camera, waterproof, brand: words[0] };
    return { id: words.join("-"), values, meta: { name } };
  }),
};

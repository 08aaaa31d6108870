import type { Botorch } from "../peers/botorch.ts";
import type { Catalog } from "./catalogs.ts";
import type { Library } from "./library.ts";

export interface Settings {
  readonly seed: string;
  /** Scales the number of simulated users. */
  readonly effort: number;
  readonly current: Library;
  /** The current one first, then any that it is compared with. */
  readonly libraries: readonly Library[];
  readonly botorch?: Botorch;
  /** Holds `catalogs/` and `ratings/`. */
  readonly data?: string;
  /** The counts of dials to try. */
  readonly dials: readonly number[];
  catalogs(): Catalog[];
}

/** One seed for each simulated user. Every method that is given a seed meets the same taste. */
export function userSeeds({ seed, effort }: Settings, label: string, usual: number): string[] {
  const length = Math.max(2, Math.round(usual * effort));
  return Array.from({ length }, (_, index) => `${seed}/${label}/${index}`);
}

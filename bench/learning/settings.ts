export interface Settings {
  readonly seed: string;
  /** Scales the number of simulated users. */
  readonly effort: number;
  /** Where the charts go. */
  readonly figures: string;
}

export const SLIP_RATES = [0, 0.05, 0.1];
export const CATALOG_SIZE = 100;
/** Regret on unseen items is the mean over this many new sets, of this many items each. */
export const UNSEEN = { sets: 10, size: 20 };

// Means with 95% intervals. One user's answers are alike, so the users are what is counted as independent.

type Interval = [low: number, high: number];

interface Weighted {
  readonly user: number;
  readonly weight: number;
}

export interface Estimate {
  readonly value: number;
  readonly error: number;
  readonly users: number;
  /** The sum of the weights. */
  readonly weight: number;
}

/** A weighted mean, and its standard error by the jackknife, which leaves out one user at a time. */
export function estimate<Row extends Weighted>(
  rows: readonly Row[],
  measure: (row: Row) => number,
): Estimate {
  const byUser = new Map<number, { total: number; weight: number }>();
  let [total, weight] = [0, 0];
  for (const row of rows) {
    const own = byUser.get(row.user) ?? { total: 0, weight: 0 };
    const part = row.weight * measure(row);
    own.total += part;
    own.weight += row.weight;
    byUser.set(row.user, own);
    total += part;
    weight += row.weight;
  }
  const [value, users] = [total / weight, byUser.size];
  let squares = 0;
  for (const own of byUser.values())
    squares += ((total - own.total) / (weight - own.weight) - value) ** 2;
  return { value, error: Math.sqrt((squares * (users - 1)) / users), users, weight };
}

/** Student's t at 97.5%, to two decimals from nine degrees of freedom up. */
function reachOf(users: number): number {
  return 1.96 + 2.372 / (users - 1) + 2.823 / (users - 1) ** 2;
}

export function intervalOf({ value, error, users }: Estimate): Interval {
  const reach = reachOf(users) * error;
  return [value - reach, value + reach];
}

/** Wilson's, for as many independent answers as would give this error. It holds near 0 and 1 too. */
export function shareIntervalOf({ value, error, users, weight }: Estimate): Interval {
  const share = Math.min(1, Math.max(0, value));
  const variance = share * (1 - share);
  const count = variance > 0 ? Math.min(variance / error ** 2, Math.max(users, weight)) : users;
  const pull = reachOf(users) ** 2 / count;
  const centre = (share + pull / 2) / (1 + pull);
  const reach = Math.sqrt(pull * variance + pull ** 2 / 4) / (1 + pull);
  return [Math.max(0, centre - reach), Math.min(1, centre + reach)];
}

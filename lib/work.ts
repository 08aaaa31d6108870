// A count of the work that is done, by which the service charges a caller's rate. It cannot time the
// work, since on Cloudflare the clock stands still while code runs. A step is about one multiplication.

/** In an array, since a variable would allocate for each sum past 2^31. */
const total = new Float64Array(1);

/** For a loop whose length a caller can choose. */
export function countSteps(steps: number): void {
  total[0] += steps;
}

/** Those since the last call. */
export function takeSteps(): number {
  const steps = total[0];
  total[0] = 0;
  return steps;
}

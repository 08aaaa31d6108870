const ROOT_TWO_PI = Math.sqrt(2 * Math.PI);
/** The series cancels beyond this, where the continued fraction needs few terms. */
const TAIL = 3.5;
const FRACTION_TERMS = 24;

export function normalPdf(z: number): number {
  return Math.exp(-0.5 * z * z) / ROOT_TWO_PI;
}

/** pdf(z) / (1 - cdf(z)) for a large z, by Laplace's continued fraction. */
function tailHazard(z: number): number {
  let hazard = z;
  for (let term = FRACTION_TERMS; term > 0; term--) hazard = z + term / hazard;
  return hazard;
}

/** Good to about ten digits, in the tails too. */
export function normalCdf(z: number): number {
  if (z < -TAIL) return normalPdf(z) / tailHazard(-z);
  if (z > TAIL) return 1 - normalPdf(z) / tailHazard(z);
  let total = z;
  for (let term = z, odd = 3; Math.abs(term) > 1e-13; odd += 2) {
    term *= (z * z) / odd;
    total += term;
  }
  return 0.5 + total * normalPdf(z);
}

/** pdf(z) / cdf(z), which stays finite where both underflow. */
export function inverseMills(z: number): number {
  return z < -TAIL ? tailHazard(-z) : normalPdf(z) / normalCdf(z);
}

/** The mean of max(0, draw - z) for z >= 0, to within 0.012. It is a fitted ratio, which is quick. */
export function expectedOvershoot(z: number): number {
  return 1 / (ROOT_TWO_PI * (1 + z * (1.25 + z * (1 + 1.5 * z))));
}

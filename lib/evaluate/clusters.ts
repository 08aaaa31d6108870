// k-means, which gives a mixture its start.
import { type Random, randomIndex } from "../math/random.ts";
import { meanVector, sum, type Vector } from "../math/vector.ts";

const STARTS = 6;
const ROUNDS = 10;

function squaredDistance(left: Vector, right: Vector): number {
  let total = 0;
  for (let k = 0; k < left.length; k++) total += (left[k] - right[k]) ** 2;
  return total;
}

function nearest(points: readonly Vector[], centres: readonly Vector[]) {
  const distances = points.map((point) => centres.map((each) => squaredDistance(point, each)));
  const errors = distances.map((own) => Math.min(...own));
  return { errors, places: distances.map((own, at) => own.indexOf(errors[at])) };
}

/** Each further centre is a point that is drawn by its distance from the others (k-means++). */
function drawCentres(points: readonly Vector[], count: number, random: Random): Vector[] {
  const centres = [points[randomIndex(points.length, random)]];
  while (centres.length < count) {
    const { errors } = nearest(points, centres);
    let [at, left] = [0, random() * sum(errors)];
    while (at < points.length - 1 && left >= errors[at]) left -= errors[at++];
    centres.push(points[at]);
  }
  return centres;
}

/** The cluster of each point, from the best of a few starts. A cluster may be empty. */
export function cluster(points: readonly Vector[], count: number, random: Random): number[] {
  const results = Array.from({ length: STARTS }, () => {
    let centres = drawCentres(points, count, random);
    for (let left = ROUNDS; left > 0; left--) {
      const { places } = nearest(points, centres);
      centres = centres.map((centre, place) => {
        const own = points.filter((_, at) => places[at] === place);
        return own.length > 0 ? meanVector(own) : centre;
      });
    }
    return nearest(points, centres);
  });
  return results.reduce((best, each) => (sum(each.errors) < sum(best.errors) ? each : best)).places;
}

import type { Attribute } from "../../lib/attributes/index.ts";
import type { Constraint } from "../../lib/learn/constraints.ts";
import { type Random, randomIndex, randomNormal, seededRandom } from "../../lib/math/random.ts";
import { dot } from "../../lib/math/vector.ts";
import { createModel, type Model } from "../../lib/model/model.ts";

export const FAMILIES = ["sparse", "dense", "contradictory", "duplicated", "badly scaled"] as const;
export type Family = (typeof FAMILIES)[number];

interface CaseSpec {
  readonly seed: string;
  readonly family: Family;
  readonly factors: number;
  readonly answers: number;
  /** Adds ties, preset weights and an N' between 0.1 and 100. */
  readonly varied?: boolean;
}

export interface Case {
  readonly model: Model;
  readonly constraints: Constraint[];
}

const SLIP_RATE = 0.1;
const DIRECTED_SHARE = 0.7;

function drawModel({ factors, varied }: CaseSpec, random: Random): Model {
  const attributes = Array.from({ length: factors }, (_, k): Attribute => {
    const better = random() < DIRECTED_SHARE ? "higher" : undefined;
    return { name: `factor${k}`, type: "number", range: [0, 1], shape: "line", better };
  });
  if (!varied || random() < 0.5) return createModel({ learner: "max-margin", attributes });
  const weights = Object.fromEntries(attributes.map(({ name }) => [name, randomIndex(5, random)]));
  const prior = { weights, sampleSize: 10 ** (3 * random() - 1) };
  return createModel({ learner: "max-margin", attributes, prior });
}

function drawDifference(family: Family, scales: Float64Array, random: Random): Float64Array {
  if (family === "sparse") {
    // As between two widgets: a few indicator factors switch on, and a few off.
    const difference = new Float64Array(scales.length);
    for (let left = 2 + randomIndex(4, random); left > 0; left--) {
      difference[randomIndex(scales.length, random)] = random() < 0.5 ? 1 : -1;
    }
    return difference;
  }
  if (family !== "badly scaled") return scales.map(() => random() - random());
  const rowScale = 10 ** (8 * random() - 4);
  return scales.map((scale) => (random() - random()) * scale * rowScale);
}

/** The answers of one simulated user, who slips on one in ten. */
export function makeCase(spec: CaseSpec): Case {
  const { family, answers, varied } = spec;
  const random = seededRandom(spec.seed);
  const model = drawModel(spec, random);
  const truth = Float64Array.from(model.directed, (directed) =>
    directed ? -Math.log(1 - random()) : randomNormal(random),
  );
  const scales = truth.map(() => 10 ** (8 * random() - 4));
  const constraints: Constraint[] = [];
  while (constraints.length < answers) {
    const answer = String(constraints.length);
    const earlier: Constraint | undefined = constraints[randomIndex(constraints.length, random)];
    if (earlier && family === "duplicated" && random() < 0.7) {
      constraints.push({ ...earlier, answer });
    } else if (earlier && family === "contradictory" && random() < 0.4) {
      constraints.push({ ...earlier, answer, difference: earlier.difference.map((each) => -each) });
    } else {
      const drawn = drawDifference(family, scales, random);
      const sign = dot(drawn, truth) > 0 === random() < SLIP_RATE ? -1 : 1;
      const kind = varied && random() < 0.1 ? "tie" : "prefer";
      constraints.push({ kind, answer, terms: [], difference: drawn.map((each) => sign * each) });
    }
  }
  return { model, constraints };
}

// The cached form of a user's fit. Vectors go as their own bytes, so that they come back exactly.

import { Buffer } from "node:buffer";
import type { Vector } from "../../math/vector.ts";
import type { Solved } from "../../stages/state.ts";

function toText({ buffer, byteOffset, byteLength }: Vector): string {
  return Buffer.from(buffer, byteOffset, byteLength).toString("base64");
}

function toVector(text: string): Vector {
  return new Float64Array(new Uint8Array(Buffer.from(text, "base64")).buffer);
}

export function encodeSolved(solved: Solved): string {
  return JSON.stringify(solved, (_, value) =>
    value instanceof Float64Array ? toText(value) : value,
  );
}

export function decodeSolved(text: string): Solved {
  const { fit, progress } = JSON.parse(text);
  const belief = {
    ...fit.belief,
    mean: toVector(fit.belief.mean),
    covariance: toVector(fit.belief.covariance),
  };
  return { fit: { ...fit, weights: toVector(fit.weights), belief }, progress };
}

/** Roughly what it takes in memory. */
export function solvedBytes({ fit }: Solved): number {
  return 2048 + fit.belief.covariance.byteLength;
}

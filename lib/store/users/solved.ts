// The cached form of a user's fit. Vectors go as their own bytes, so that they come back exactly.
import { Buffer } from "node:buffer";

/** No name that a user chose can be this key, since names hold no control characters. */
const VECTOR = "\t";

export function encodeSolved(solved: object): string {
  return JSON.stringify(solved, (_, value) =>
    value instanceof Float64Array
      ? {
          [VECTOR]: Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString(
            "base64",
          ),
        }
      : value,
  );
}

export function decodeSolved<Solved>(text: string): Solved {
  return JSON.parse(text, (_, value) =>
    value?.[VECTOR] === undefined
      ? value
      : new Float64Array(new Uint8Array(Buffer.from(value[VECTOR], "base64")).buffer),
  );
}

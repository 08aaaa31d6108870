// What JSON will take once V8 has parsed it, found without parsing. Two bytes of `[]` take forty.
import { LIMITS } from "../limits.ts";

/** With the compressed pointers of workerd. `npm run bench:memory` checks that they are enough. */
const BYTES = {
  /** Its slot, and a boxed number. */
  value: 16,
  container: 28,
  string: 16,
  /** A key that has not followed the same keys before makes a new hidden class. */
  newKey: 128,
  tableEntry: 32,
  /** A frame on the parser's own stack. */
  level: 64,
};
/** From this many keys on, V8 keeps an object as a hash table. */
const TABLE_KEYS = 128;

const [
  QUOTE,
  BACKSLASH,
  COMMA,
  COLON,
  ZERO,
  NINE,
  OPEN_ARRAY,
  CLOSE_ARRAY,
  OPEN_OBJECT,
  CLOSE_OBJECT,
] = Array.from('"\\,:09[]{}', (character) => character.charCodeAt(0));
/** FNV-1a's, cut to the whole numbers that V8 does not box. */
const HASH = { prime: 16_777_619, mask: 2 ** 30 - 1 };

/** One character past U+00FF makes V8 keep a whole string in two bytes each. */
const WIDE = /[\u0100-\uffff]/;

export function textBytes(text: string): number {
  return WIDE.test(text) ? 2 * text.length : text.length;
}

/** Of an object whose keys other objects share. */
export function recordBytes(keys: number): number {
  return BYTES.container + keys * (BYTES.value + (keys < TABLE_KEYS ? 0 : BYTES.tableEntry));
}

function isDigit(code: number): boolean {
  return code >= ZERO && code <= NINE;
}

/**
 * The function that it returns takes texts that will be in memory together, and so share hidden
 * classes. It stops once a text is too large for any request. Malformed text is left for the parser.
 */
export function createJsonScale(): (text: string) => number {
  const shapes = new Set<number>();
  return (text) => {
    const outer: number[] = [];
    let [bytes, depth, shape, keys] = [0, 0, 0, 0];
    let [start, end, seen] = [0, 0, 0];
    for (let at = 0; at < text.length && bytes <= LIMITS.requestMemory; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) {
        seen = 0;
        for (start = ++at; at < text.length && text.charCodeAt(at) !== QUOTE; at++) {
          seen |= text.charCodeAt(at);
          // An escaped code is taken to be of a wide character.
          if (text.charCodeAt(at) === BACKSLASH && text[++at] === "u") seen |= 0x100;
        }
        end = at;
        seen = BYTES.string + (end - start) * (seen > 0xff ? 2 : 1);
        bytes += seen;
      } else if (code === COLON) {
        // Keys that are whole numbers get an array in each object, with room for those between.
        const isIndex = isDigit(text.charCodeAt(start)) && isDigit(text.charCodeAt(end - 1));
        for (; start <= end; start++) shape = Math.imul(shape ^ text.charCodeAt(start), HASH.prime);
        const isNew = shapes.size < shapes.add(shape & HASH.mask).size;
        bytes += isNew || isIndex ? BYTES.newKey : -seen;
        seen = 0;
        if (++keys >= TABLE_KEYS) bytes += BYTES.tableEntry * (keys === TABLE_KEYS ? keys : 1);
      } else if (code === COMMA) bytes += BYTES.value;
      else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
        bytes += BYTES.container + BYTES.value;
        if (outer.push(shape, keys) > 2 * depth) {
          depth++;
          bytes += BYTES.level;
        }
        shape = keys = 0;
      } else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) {
        keys = outer.pop() ?? 0;
        shape = outer.pop() ?? 0;
      }
    }
    return bytes;
  };
}

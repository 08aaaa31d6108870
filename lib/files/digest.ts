/** FNV-1a's 64-bit offset basis in halves, and its prime, which is 2^40 + 0x1b3. */
const BASIS = { high: 0xcbf29ce4, low: 0x84222325 };
const PRIME_LOW = 0x1b3;

function hex(half: number): string {
  return half.toString(16).padStart(8, "0");
}

/**
 * 64-bit FNV-1a, for ids made from content; Web Crypto has no synchronous hash. Stored ids depend
 * on it: with another hash, every file that is imported again would be stored again.
 */
export function digest(text: string): string {
  let { high, low } = BASIS;
  for (let index = 0; index < text.length; index++) {
    low = (low ^ text.charCodeAt(index)) >>> 0;
    const product = low * PRIME_LOW;
    high = (Math.imul(high, PRIME_LOW) + (low << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return hex(high) + hex(low);
}

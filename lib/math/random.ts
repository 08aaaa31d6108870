/** Uniform on [0, 1). Randomness is always passed in, so that every result can be repeated. */
export type Random = () => number;

/** FNV-1a. */
export function hashOf(text: string): number {
  let state = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) state = Math.imul(state ^ text.charCodeAt(i), 0x01000193);
  return state;
}

/** Mulberry32. */
export function seededRandom(seed: string): Random {
  let state = hashOf(seed);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function randomIndex(length: number, random: Random): number {
  return Math.floor(random() * length);
}

/** Box-Muller. */
export function randomNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Fisher-Yates, in place, on the entries from `start` up to `end`. */
export function shuffleRange(
  entries: { [index: number]: unknown },
  start: number,
  end: number,
  random: Random,
): void {
  for (let last = end - 1; last > start; last--) {
    const pick = start + randomIndex(last - start + 1, random);
    const entry = entries[pick];
    entries[pick] = entries[last];
    entries[last] = entry;
  }
}

export function shuffle<T>(list: readonly T[], random: Random): T[] {
  const shuffled = [...list];
  shuffleRange(shuffled, 0, shuffled.length, random);
  return shuffled;
}

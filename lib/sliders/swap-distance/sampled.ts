import { type Random, seededRandom, shuffleRange } from "../../math/random.ts";
import type { Vector } from "../../math/vector.ts";
import { countSteps } from "../../work.ts";
import { createTally, decay } from "./tally.ts";

/** Items that share a run stay together until the next shuffle, so one shuffle would be biased. */
const SHUFFLES = 32;
/** 16,384 orders in all, which would give an entry a standard error of 0.008 if independent. */
const ORDERS_PER_SHUFFLE = 512;
/** Two given items share a run in under 1% of orders. Up to this many items, a run is one item. */
const MOST_RUNS = 128;
/** A span is at most this share of the places before it, so the decay is nearly flat across it. */
const SPAN_GROWTH = 0.25;

/** Attributes whose prefix sums lie side by side, and so share the loads of each span. */
const LANES = 4;

/** Neighbouring places within one run, which all take their mean decay. */
interface Span {
  readonly run: number;
  readonly offset: number;
  readonly length: number;
  readonly weight: number;
}

/**
 * Mean positions over a fixed sample of orders, in O(n m). An order cuts a shuffled ring of the
 * items into runs and shuffles those. Prefix sums then give its sums in O(MOST_RUNS + log m).
 * Nothing is assumed about the values, and all attributes see the same orders, so ties stay ties.
 */
export function sampledPositions(columns: readonly Vector[]): Vector {
  const items = columns[0].length;
  const runLength = Math.ceil(items / MOST_RUNS);
  const spans = cutSpans(items, runLength);
  const random = seededRandom("swap-distance");
  const ring = new Int32Array(items).map((_, item) => item);
  const prefix = new Float64Array(LANES * (items + runLength));
  const starts = new Int32Array(ORDERS_PER_SHUFFLE * spans.length);
  const lengths = Int32Array.from(spans, ({ length }) => length);
  const weights = Float64Array.from(spans, ({ weight }) => weight);
  const sums = Array.from({ length: ORDERS_PER_SHUFFLE }, () => new Float64Array(columns.length));
  const tally = createTally(columns.length);
  for (let round = 0; round < SHUFFLES; round++) {
    shuffleRange(ring, 0, items, random);
    drawOrders(starts, spans, items, runLength, random);
    // A few attributes at a time, so that the prefix sums never copy the whole catalog.
    for (let first = 0; first < columns.length; first += LANES) {
      for (const [lane, column] of columns.slice(first, first + LANES).entries())
        accumulate(prefix, lane, column, ring);
      countSteps(LANES * (2 * starts.length + 4 * items));
      for (let order = 0; order < ORDERS_PER_SHUFFLE; order++)
        sumOrder(prefix, starts, order, lengths, weights, sums[order], first);
    }
    for (const each of sums) tally.add(each);
  }
  return tally.meanPositions();
}

/** Writes the lanes' sums from `sums[first]` on. A typed array ignores those past its end. */
function sumOrder(
  prefix: Vector,
  starts: Int32Array,
  order: number,
  lengths: Int32Array,
  weights: Vector,
  sums: Vector,
  first: number,
): void {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  for (let span = 0, at = order * lengths.length; span < lengths.length; span++, at++) {
    const weight = weights[span];
    const start = LANES * starts[at];
    const end = start + LANES * lengths[span];
    a += weight * (prefix[end] - prefix[start]);
    b += weight * (prefix[end + 1] - prefix[start + 1]);
    c += weight * (prefix[end + 2] - prefix[start + 2]);
    d += weight * (prefix[end + 3] - prefix[start + 3]);
  }
  sums[first] = a;
  sums[first + 1] = b;
  sums[first + 2] = c;
  sums[first + 3] = d;
}

function cutSpans(items: number, runLength: number): Span[] {
  const spans: Span[] = [];
  for (let place = 0; place < items; ) {
    const offset = place % runLength;
    const longest = Math.max(1, Math.floor(place * SPAN_GROWTH));
    const length = Math.min(longest, runLength - offset, items - place);
    let total = 0;
    for (let k = 0; k < length; k++) total += decay(place + k);
    spans.push({ run: Math.floor(place / runLength), offset, length, weight: total / length });
    place += length;
  }
  return spans;
}

/** Writes where in the ring each span of each order starts. */
function drawOrders(
  starts: Int32Array,
  spans: readonly Span[],
  items: number,
  runLength: number,
  random: Random,
): void {
  const runs = new Int32Array(Math.ceil(items / runLength)).map((_, run) => run * runLength);
  for (let order = 0; order < ORDERS_PER_SHUFFLE; order++) {
    // The first place weighs most, so it goes evenly round the ring. A short last run stays last.
    const first = Math.floor(((order + random()) / ORDERS_PER_SHUFFLE) * items);
    shuffleRange(runs, 1, Math.floor(items / runLength), random);
    for (let span = 0; span < spans.length; span++) {
      const start = first + runs[spans[span].run] + spans[span].offset;
      starts[order * spans.length + span] = start < items ? start : start - items;
    }
  }
}

/** Goes on past the end of the ring, so that a span which wraps is still one subtraction. */
function accumulate(prefix: Vector, lane: number, column: Vector, ring: Int32Array): void {
  let total = 0;
  for (let k = 1; k < prefix.length / LANES; k++) {
    total += column[ring[k < ring.length ? k : k - ring.length]];
    prefix[LANES * k + lane] = total;
  }
}

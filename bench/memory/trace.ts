// Reads what V8 prints after each collection.

/** A full collection for every 8 MB of new objects, with nothing left to sweep after it. */
export const TRACE_FLAGS = [
  "--expose-gc",
  "--trace-gc",
  "--trace-gc-verbose",
  "--gc-global",
  "--min-semi-space-size=8",
  "--max-semi-space-size=8",
  "--no-incremental-marking",
  "--no-concurrent-array-buffer-sweeping",
];

export class Trace {
  /** The most that was live in the app's isolate after a full collection. */
  peakBytes = 0;
  /** Of every isolate in the process, D1's among them. */
  pausedMilliseconds = 0;
  #app: string | undefined;
  #isCounted = false;
  #heapBytes = 0;

  read(line: string): void {
    const [, isolate, text = ""] = /^\[\d+:(\w+)\] +(.*)/.exec(line) ?? [];
    const [, kind, pause] = /^\d+ ms: (\S+) .* ([\d.]+) \/ [\d.]+ ms/.exec(text) ?? [];
    if (kind) {
      // V8's reason for a call of gc(), which only the app makes.
      if (text.includes("testing")) this.#app = isolate;
      this.#isCounted = kind === "Mark-Compact" && isolate === this.#app;
      this.pausedMilliseconds += Number(pause);
    }
    const bytes = 1024 * Number(/(\d+) KB/.exec(text)?.[1]);
    if (text.startsWith("All spaces")) this.#heapBytes = bytes;
    else if (this.#isCounted && /^(External memory reported|Backing store)/.test(text))
      this.peakBytes = Math.max(this.peakBytes, this.#heapBytes + bytes);
  }
}

/** Every stated limit on layouts, as listed in docs/layouts.md. */
export const LAYOUT_LIMITS = {
  nodes: 2000,
  /** Counting the root. It also bounds the recursion of the schema and of the search. */
  depth: 32,
  optionsPerNode: 32,
  /** With 256 factors in each, none of them zero, these take 26 MB. */
  options: 10_000,
  trace: 10_000,
  /** Of one option. Any sum of these is still a valid screen. */
  size: 1e9,
  /** A step is about one comparison of two partial renderings. These take a few seconds. */
  steps: 800_000_000,
  /** For what a request can do without: all its questions' follow-ups, or fitting its overrides. */
  aidSteps: 100_000_000,
  /** Partial renderings held at once, at 32 bytes each and up to 16 more in sorted lists. */
  points: 2 ** 20,
} as const;

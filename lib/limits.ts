const KILOBYTE = 1024;
export const MEGABYTE = 1024 * KILOBYTE;
/** In milliseconds. */
export const DAY = 24 * 60 * 60 * 1000;

/** Every stated limit, as listed in docs/limits.md. Each sits above real use. */
export const LIMITS = {
  /** Of a CSV file. */
  bodyBytes: 10 * MEGABYTE,
  /** In any shape, this much parses into at most half of a Worker's 128 MB. */
  jsonBytes: 4 * MEGABYTE,
  tokenBodyBytes: MEGABYTE,
  /** Of one request's items as JSON, which a file with long headers can pass. */
  uploadCharacters: 64 * MEGABYTE,
  /** For another upload. The largest takes a few seconds. */
  waitSeconds: 30,
  /** For another of the largest catalogs to be read, which takes under a second. */
  catalogWaitSeconds: 3,
  /** Of a ranking as JSON, less a third of what its catalog takes in memory. */
  rankingBytes: 26 * MEGABYTE,
  /** Of its ids and meta, where each object, array and key counts for more, since it is parsed. */
  rankingMeta: 8 * MEGABYTE,
  /** Of a catalog and the items that a request lists, which are copied beside it. */
  listingBytes: 88 * MEGABYTE,
  idLength: 200,
  nameLength: 100,
  factors: 256,
  contexts: 16,
  /** On one item, in one attribute. */
  tags: 100,
  /** In one condition of a `where`. */
  filterValues: 10_000,
  /** Whole numbers are exact in a double up to 9e15, and products with weights stay finite. */
  magnitude: 1e15,
  narrowestRange: 1e-12,
  metaBytes: 16 * KILOBYTE,
  depth: 16,
  /** These three keep one catalog within half of a Worker's 128 MB. */
  items: 100_000,
  catalogCells: 5_000_000,
  catalogBytes: 16 * MEGABYTE,
  layouts: 100,
  /** A row of D1 holds 2 MB. These are of one answer, and of one layout. */
  answerBytes: 1.5 * MEGABYTE,
  layoutBytes: 1.5 * MEGABYTE,
  layoutsPerRequest: 10,
  /** Options times factors, in all the layouts of a request. It leaves room for a search. */
  layoutCells: 2_000_000,
  constituents: 2000,
  constituentOptions: 100,
  options: 10,
  clickOptions: 50,
  questionSize: 5,
  questionsPerRequest: 25,
  answersPerRequest: 1000,
  /** Options times attributes, in all the answers of a request. */
  answerCells: 900_000,
  /** Of one file's answers with their items' values, which takes under 200 batches. */
  studyBytes: 100 * MEGABYTE,
  sliderRuns: 25,
  /** Learning reads the newest answers that fit these two. Older ones stay stored. */
  historyAnswers: 1000,
  historyBytes: 8 * MEGABYTE,
  /** The newest skips, which come beside those answers. */
  historySkips: 200,
  /** The program has a row for each constraint, and one answer gives up to nine. */
  constraints: 2000,
  /** A user's answers and undos, in all. Erasing them is one batch. */
  userVersions: 100_000,
  /** Of the user that is merged into another, which takes a few round trips for each page. */
  mergedAnswers: 10_000,
  mergedBytes: 64 * MEGABYTE,
  models: 1000,
  keys: 100,
  tokenSeconds: 24 * 60 * 60,
  /** Requests a second. A project's own limit is one of its settings. */
  tokenRate: 50,
  /** Work counts as one more request for each of these, which is about half a millisecond of CPU. */
  stepsPerRequest: 1_000_000,
  /** Earlier sets of attributes whose settings may still come back in answers. */
  formerNames: 20,
  /** Requests' worth of work that is not counted. A usual answer with `ahead` stays within it. */
  freeWork: 20,
  /** What a user's own rate pays of their work. So one user can take half of a default project's. */
  tokenWorkShare: 0.2,
  usageDays: 366,
  /** Projects, each with up to a year of days. */
  billingPage: 100,
  page: 1000,
  /** In a page of everyone's answers. */
  exportedAnswers: 10_000,
} as const;

// One request's way to one D1 database: a session, retries, and a tally of what it cost.
import { Problem, type ProblemKind } from "../problem.ts";
import { takeSteps } from "../work.ts";
import { type Query, queries } from "./query.ts";
import { type Meanings, REFUSALS, type Refusal } from "./refusals.ts";

export class Cost {
  trips = 0;
  milliseconds = 0;
  rowsRead = 0;
  rowsWritten = 0;
  /** Called before the request lets others run, so that none of them is charged for its work. */
  onPause: () => void = takeSteps;
  /** Called when a user's guard has accepted the request, which may then start heavy work. */
  onAccept: () => void = () => {};
  /** Takes a write that the reply need not wait for. */
  defer: (write: Promise<unknown>) => void = () => {};
}

/** The messages that Cloudflare's documentation says to retry on. A timeout is the query's own fault. */
const TRANSIENT =
  /Network connection lost|storage caused object to be reset|reset because its code was updated|transient issue on remote node|(Replica|client) disconnected/;
const ATTEMPTS = 3;
const FIRST_PAUSE_MILLISECONDS = 25;

const BUSY = "is busy or out of reach. It is safe to send the request again.";

/** What a caller is told of D1's errors. */
const FAILURES: [pattern: RegExp, kind: ProblemKind, detail: string][] = [
  [TRANSIENT, "unavailable", BUSY],
  [/overloaded/, "unavailable", BUSY],
  [
    /exceeded (timeout|its (CPU time|memory) limit)/,
    "unavailable",
    "ran out of time or memory, and was reset. Send the request again, in smaller parts if it is large.",
  ],
  [
    /maximum (DB size|account storage)|SQLITE_FULL/,
    "out-of-space",
    "is full. Its operator must add a database, or delete data. Send the request again after that.",
  ],
  [
    /no such (table|column)|has no column named/,
    "not-configured",
    'lacks tables that this version needs. Apply the migrations, as "npm run deploy" does.',
  ],
];

export class Connection {
  /** Of its binding. */
  readonly name: string;
  /** The newest that this request has seen. */
  bookmark: string | undefined;
  readonly #binding: D1Database;
  readonly #cost: Cost;
  #session: D1DatabaseSession | undefined;
  /** Lets a replica serve reads once it has caught up with this. */
  #start: string | undefined;

  constructor(name: string, binding: D1Database, cost: Cost, bookmark: string | undefined) {
    this.name = name;
    this.#binding = binding;
    this.#cost = cost;
    this.#start = bookmark;
  }

  /** The next read sees every write that the primary has taken. Only a session's first is sure to. */
  catchUp(): void {
    this.#start = undefined;
    this.#session = undefined;
  }

  /**
   * One atomic round trip. A batch whose reply was lost is run again, so every write in the store
   * must be safe to repeat.
   */
  async batch(batch: readonly Query[], meanings?: Meanings): Promise<D1Result[]> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#send(batch);
      } catch (error) {
        const text = String(error);
        const refusal = /CHECK constraint failed: (\w+)/.exec(text)?.[1] as Refusal | undefined;
        if (refusal) throw (meanings?.[refusal] ?? REFUSALS[refusal])();
        const [, kind, detail] = FAILURES.find(([pattern]) => pattern.test(text)) ?? [];
        // D1 may refuse a caller's bookmark, in words that it does not document.
        const mayBeBookmark = this.#start && !kind && !text.includes("constraint failed");
        if (attempt === ATTEMPTS || !(mayBeBookmark || TRANSIENT.test(text))) {
          if (!kind) throw error;
          const problem = new Problem(kind, `The database ${this.name} ${detail}`);
          throw Object.assign(problem, { cause: error });
        }
        this.catchUp();
        const pause = FIRST_PAUSE_MILLISECONDS * 2 ** attempt * Math.random();
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
  }

  /** Runs statements that share their values as one batch, and gives the rows of the last. */
  async run<Row>(texts: string | string[], values?: object, meanings?: Meanings): Promise<Row[]> {
    const results = await this.batch(queries([texts].flat(), values), meanings);
    return results[results.length - 1].results as Row[];
  }

  /** The same, with the rows of each. */
  async runEach<Rows extends unknown[]>(texts: string[], values: object, before: Query[] = []) {
    const results = (await this.batch([...before, ...queries(texts, values)])).slice(before.length);
    return results.map((each) => each.results) as { [At in keyof Rows]: Rows[At][] };
  }

  /** Repeats deletes that each take some rows. False if the request reached its `trips` first. */
  async deleteAll(texts: string[], values: object, trips: number): Promise<boolean> {
    while (this.#cost.trips < trips) {
      const results = await this.batch(queries(texts, values));
      if (results.every(({ meta }) => meta.changes === 0)) return true;
    }
    return false;
  }

  async #send(batch: readonly Query[]): Promise<D1Result[]> {
    this.#session ??= this.#binding.withSession(this.#start ?? "first-primary");
    const session = this.#session;
    const start = performance.now();
    this.#cost.trips++;
    this.#cost.onPause();
    try {
      const results = await session.batch(
        batch.map(({ sql, params }) => session.prepare(sql).bind(...params)),
      );
      for (const { meta } of results) {
        this.#cost.rowsRead += meta.rows_read;
        this.#cost.rowsWritten += meta.rows_written;
      }
      this.bookmark = session.getBookmark() ?? this.bookmark;
      return results;
    } finally {
      this.#cost.milliseconds += performance.now() - start;
    }
  }
}

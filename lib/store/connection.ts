// One request's way to one D1 database: a session, retries, and a tally of what it cost.
import { Problem } from "../problem.ts";
import type { Query } from "./statement.ts";

export interface Cost {
  trips: number;
  milliseconds: number;
  rowsRead: number;
  rowsWritten: number;
}

/** The messages that Cloudflare's documentation says to retry on. */
const TRANSIENT =
  /Network connection lost|caused object to be reset|reset because its code was updated|transient issue on remote node|Replica disconnected/;
const OVERLOADED = /overloaded/;
const ATTEMPTS = 3;
const FIRST_PAUSE_MILLISECONDS = 25;

function unavailable(cause: unknown): Problem {
  const detail = "The database is busy or out of reach. It is safe to send the request again.";
  return Object.assign(new Problem("unavailable", detail), { cause });
}

export class Connection {
  readonly #binding: D1Database;
  readonly #cost: Cost;
  #session: D1DatabaseSession | undefined;
  /** Lets a replica serve reads once it has caught up with this. */
  #start: string | undefined;

  constructor(binding: D1Database, cost: Cost, bookmark: string | undefined) {
    this.#binding = binding;
    this.#cost = cost;
    this.#start = bookmark;
  }

  get bookmark(): string | undefined {
    return this.#session?.getBookmark() ?? undefined;
  }

  /** From here on, reads see every write that the primary has taken. */
  catchUp(): void {
    if (this.#start === undefined) return;
    this.#start = undefined;
    this.#session = undefined;
  }

  /**
   * One atomic round trip. A batch whose reply was lost is run again, so every write in the store
   * must be safe to repeat.
   */
  async batch(queries: readonly Query<unknown>[]): Promise<D1Result[]> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#send(queries);
      } catch (error) {
        const isTransient = TRANSIENT.test(String(error));
        if (!isTransient && !OVERLOADED.test(String(error))) throw error;
        if (!isTransient || attempt === ATTEMPTS) throw unavailable(error);
        this.catchUp();
        const pause = FIRST_PAUSE_MILLISECONDS * 2 ** attempt * Math.random();
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
  }

  /** Runs `writes` and then `reads` as one batch, and gives the rows of `reads`. */
  async run<const Reads extends readonly Query<unknown>[]>(
    writes: readonly Query<unknown>[],
    ...reads: Reads
  ): Promise<{ [K in keyof Reads]: Reads[K] extends Query<infer Row> ? Row[] : never }> {
    const results = await this.batch([...writes, ...reads]);
    return results.slice(writes.length).map((each) => each.results) as never;
  }

  async #send(queries: readonly Query<unknown>[]): Promise<D1Result[]> {
    this.#session ??= this.#binding.withSession(this.#start ?? "first-primary");
    const session = this.#session;
    const start = performance.now();
    this.#cost.trips++;
    try {
      const results = await session.batch(
        queries.map(({ sql, params }) => session.prepare(sql).bind(...params)),
      );
      for (const { meta } of results) {
        this.#cost.rowsRead += meta.rows_read;
        this.#cost.rowsWritten += meta.rows_written;
      }
      return results;
    } finally {
      this.#cost.milliseconds += performance.now() - start;
    }
  }
}

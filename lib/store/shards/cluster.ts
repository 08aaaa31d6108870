// The deployment's databases, as one request sees them. The main one holds projects, keys and
// models. Users are spread over all of them: see placement.ts.

import { drizzle, type SqliteRemoteDatabase } from "drizzle-orm/sqlite-proxy";
import { Problem } from "../../problem.ts";
import { Connection, Cost } from "../connection.ts";

export interface DatabaseBindings {
  readonly DB: D1Database;
  readonly [more: `DB_${number}`]: D1Database | undefined;
}

/** A pair that cannot be read is left out, which sends its database's reads to the primary. */
const BOOKMARKS = /(?:^|,) *(DB(?:_\d{1,3})?):([\da-f-]{1,100})(?=,|$)/g;

function bindingName(position: number): "DB" | `DB_${number}` {
  return position === 0 ? "DB" : `DB_${position}`;
}

export class Cluster {
  readonly cost = new Cost();
  readonly #bindings: DatabaseBindings;
  readonly #connections = new Map<string, Connection>();
  /** D1's bookmarks, by the name of their database's binding. */
  readonly #sent: ReadonlyMap<string, string>;
  #mayLag: boolean;
  #db: SqliteRemoteDatabase | undefined;

  /** Without a bookmark, reads start at the primary, so that nobody gets stale data unasked. */
  constructor(bindings: DatabaseBindings, bookmarks = "") {
    this.#bindings = bindings;
    this.#sent = new Map(Array.from(bookmarks.matchAll(BOOKMARKS), ([, name, at]) => [name, at]));
    this.#mayLag = this.#sent.size > 0;
  }

  /** How many databases are bound, which may be more than hold users yet. */
  get size(): number {
    let size = 1;
    while (this.#bindings[bindingName(size)]) size++;
    return size;
  }

  /** Whether a replica may be serving the reads. */
  get mayLag(): boolean {
    return this.#mayLag;
  }

  get main(): Connection {
    return this.at(0);
  }

  /** The main database, for a read that must not come from a replica that lags. */
  get primary(): Connection {
    this.main.catchUp();
    return this.main;
  }

  /** Drizzle on the main database. */
  get db(): SqliteRemoteDatabase {
    this.#db ??= drizzle(async (sql, params) => {
      const [{ results }] = await this.main.batch([{ sql, params }]);
      return { rows: results.map((row) => Object.values(row as object)) };
    });
    return this.#db;
  }

  /** Those that were sent, moved on by what this request has read and written. */
  get bookmarks(): string {
    const bookmarks = new Map(this.#sent);
    for (const [name, { bookmark }] of this.#connections)
      if (bookmark) bookmarks.set(name, bookmark);
    return Array.from(bookmarks, (pair) => pair.join(":")).join();
  }

  /** Whether the request has a bookmark of any database after the first `count`. */
  hasSeenPast(count: number): boolean {
    return [...this.#sent.keys()].some((name) => Number(name.slice("DB_".length)) >= count);
  }

  at(position: number): Connection {
    const name = bindingName(position);
    const known = this.#connections.get(name);
    if (known) return known;
    const binding = this.#bindings[name];
    if (!binding) {
      const detail = `The database ${name} holds users, but is not bound. Put it back in wrangler.toml.`;
      throw new Problem("not-configured", detail);
    }
    const bookmark = this.#mayLag ? this.#sent.get(name) : undefined;
    const connection = new Connection(name, binding, this.cost, bookmark);
    this.#connections.set(name, connection);
    return connection;
  }

  first(count: number): Connection[] {
    return Array.from({ length: count }, (_, position) => this.at(position));
  }

  /** From here on, reads see every write that the primaries have taken. */
  catchUp(): void {
    this.#mayLag = false;
    for (const connection of this.#connections.values()) connection.catchUp();
  }
}

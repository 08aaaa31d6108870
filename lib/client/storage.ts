type Eventually<T> = T | Promise<T>;

/** The shape of `localStorage`, and of React Native's AsyncStorage. */
export interface Storage {
  getItem(key: string): Eventually<string | null | undefined>;
  setItem(key: string, value: string): unknown;
  removeItem(key: string): unknown;
  /** With this, or with `localStorage`'s own `key`, several tabs or processes may share it. */
  getAllKeys?(): Eventually<readonly string[]>;
}

/** A server may see any number of users. Each has up to three values that can be fetched again. */
const CACHED_VALUES = 3000;

/** It forgets the oldest of the cached values, and never a part of a queue. */
export function memoryStorage(): Storage {
  const [queued, cached] = [new Map<string, string>(), new Map<string, string>()];
  const mapOf = (key: string) => (/\/(entries|entry\/\d+\.\w+)$/.test(key) ? queued : cached);
  return {
    getItem: (key) => mapOf(key).get(key),
    setItem(key, value) {
      cached.delete(key);
      mapOf(key).set(key, value);
      if (cached.size > CACHED_VALUES) cached.delete(cached.keys().next().value as string);
    },
    removeItem: (key) => mapOf(key).delete(key),
  };
}

/** Runs tasks one at a time, in the order that they were given. */
export function createTurns(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}

/**
 * JSON values under one prefix of a storage. A value that cannot be parsed is no value. Only `read`
 * and `list` throw when the storage does.
 */
export interface Folder {
  read<T>(name: string): Promise<T | undefined>;
  /** What the storage refuses is held in memory. Undefined removes the value. */
  keep(name: string, value: unknown): Promise<void>;
  /** The names of the entries that were added, oldest first. */
  list(): Promise<string[]>;
  /**
   * Gives the entry's name, or undefined if the storage refuses it. Each entry has a key of its own,
   * since two tabs that rewrote one list would lose some.
   */
  add(value: unknown, mark: string): Promise<string | undefined>;
  remove(names: readonly string[]): Promise<void>;
}

const ENTRY = "entry/";
/** Lists the entries of a storage that cannot list its keys. */
const INDEX = "entries";
/** Of milliseconds since 1970, so that names sort by age. */
const TIME_DIGITS = 15;

/** When an entry was added, by the device's clock. */
export function timeOf(name = ""): number {
  return Number.parseInt(name.slice(ENTRY.length), 10) || 0;
}

interface Shared {
  readonly inTurn: ReturnType<typeof createTurns>;
  /** The writes that the storage refused, by key. Undefined is a removal. */
  readonly unsaved: Map<string, string | undefined>;
}

const sharedByStorage = new WeakMap<Storage, Shared>();

export function openFolder(storage: Storage, prefix: string): Folder {
  const shared = sharedByStorage.get(storage) ?? { inTurn: createTurns(), unsaved: new Map() };
  sharedByStorage.set(storage, shared);
  const { inTurn, unsaved } = shared;
  const listsKeys = storage.getAllKeys || ("key" in storage && "length" in storage);

  async function read<T>(name: string): Promise<T | undefined> {
    const key = prefix + name;
    const text = unsaved.has(key) ? unsaved.get(key) : await storage.getItem(key);
    try {
      return JSON.parse(text ?? "") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Gives whether the storage took it. */
  async function write(name: string, value?: unknown): Promise<boolean> {
    const [key, text] = [prefix + name, JSON.stringify(value)];
    try {
      await (text ? storage.setItem(key, text) : storage.removeItem(key));
      unsaved.delete(key);
      return true;
    } catch {
      unsaved.set(key, text);
      return false;
    }
  }

  async function list(): Promise<string[]> {
    if (!listsKeys) return (await read(INDEX)) ?? [];
    const keys = (await storage.getAllKeys?.()) ?? Object.keys(storage);
    return keys
      .filter((key) => key.startsWith(prefix + ENTRY))
      .map((key) => key.slice(prefix.length))
      .sort();
  }

  async function remove(names: readonly string[]): Promise<void> {
    for (const name of names) await write(name);
    if (listsKeys) return;
    const left = (await list()).filter((name) => !names.includes(name));
    await write(INDEX, left.length > 0 ? left : undefined);
  }

  async function add(value: unknown, mark: string): Promise<string | undefined> {
    const names = await list();
    // After the last one, even if the clock has been put back.
    const time = Math.max(Date.now(), timeOf(names.at(-1)) + 1);
    const name = `${ENTRY}${String(time).padStart(TIME_DIGITS, "0")}.${mark}`;
    if ((await write(name, value)) && (listsKeys || (await write(INDEX, [...names, name]))))
      return name;
    await remove([name]);
    return undefined;
  }

  return {
    read: (name) => inTurn(() => read(name)),
    keep: (name, value) =>
      inTurn(async () => {
        if ((await write(name, value)) || name.startsWith(ENTRY)) return;
        // An outdated value must not be found after a restart. An entry must.
        await write(name);
        await write(name, value);
      }),
    list: () => inTurn(list),
    add: (value, mark) => inTurn(() => add(value, mark)).catch(() => undefined),
    remove: (names) => inTurn(() => remove(names)).catch(() => {}),
  };
}

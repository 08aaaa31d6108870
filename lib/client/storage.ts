type Eventually<T> = T | Promise<T>;

/** The shape of `localStorage`, and of React Native's AsyncStorage. */
export interface Storage {
  getItem(key: string): Eventually<string | null | undefined>;
  setItem(key: string, value: string): unknown;
  removeItem(key: string): unknown;
  /** With this, or with `localStorage`'s own `key`, several tabs or processes may share it. */
  getAllKeys?(): Eventually<readonly string[]>;
}

export function memoryStorage(): Storage {
  const kept = new Map<string, string>();
  return {
    getItem: (key) => kept.get(key),
    setItem: (key, value) => kept.set(key, value),
    removeItem: (key) => kept.delete(key),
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

/** JSON values under one prefix of a storage. A value that cannot be read is no value. */
export interface Folder {
  read<T>(name: string): Promise<T | undefined>;
  /** For a value that can be done without, so a full storage is no failure. */
  keep(name: string, value: unknown): Promise<void>;
  /** The names of the entries that were added, oldest first. */
  list(): Promise<string[]>;
  /** Each entry has a key of its own, since two tabs that rewrote one list would lose some. */
  add(value: unknown, mark: string): Promise<string>;
  remove(names: readonly string[]): Promise<void>;
}

const ENTRY = "entry/";
/** Lists the entries of a storage that cannot list its keys. */
const INDEX = "entries";
/** Of milliseconds since 1970, so that names sort by age. */
const TIME_DIGITS = 15;

const turnsByStorage = new WeakMap<Storage, ReturnType<typeof createTurns>>();

export function openFolder(storage: Storage, prefix: string): Folder {
  const inTurn = turnsByStorage.get(storage) ?? createTurns();
  turnsByStorage.set(storage, inTurn);
  const listsKeys = storage.getAllKeys || ("key" in storage && "length" in storage);

  async function read<T>(name: string): Promise<T | undefined> {
    const text = await storage.getItem(prefix + name);
    try {
      return JSON.parse(text ?? "") ?? undefined;
    } catch {
      return undefined;
    }
  }

  async function write(name: string, value: unknown): Promise<void> {
    const key = prefix + name;
    await (value === undefined
      ? storage.removeItem(key)
      : storage.setItem(key, JSON.stringify(value)));
  }

  async function list(): Promise<string[]> {
    if (!listsKeys) return (await read(INDEX)) ?? [];
    const keys = (await storage.getAllKeys?.()) ?? Object.keys(storage);
    return keys
      .filter((key) => key.startsWith(prefix + ENTRY))
      .map((key) => key.slice(prefix.length))
      .sort();
  }

  return {
    read: (name) => inTurn(() => read(name)),
    keep: (name, value) =>
      inTurn(() => write(name, value).catch(() => write(name, undefined))).catch(() => {}),
    list: () => inTurn(list),
    add: (value, mark) =>
      inTurn(async () => {
        const names = await list();
        // After the last one, even if the clock has been put back.
        const last = Number.parseInt(names.at(-1)?.slice(ENTRY.length) ?? "0", 10) || 0;
        const name = `${ENTRY}${String(Math.max(Date.now(), last + 1)).padStart(TIME_DIGITS, "0")}.${mark}`;
        await write(name, value);
        if (!listsKeys) await write(INDEX, [...names, name]);
        return name;
      }),
    remove: (names) =>
      inTurn(async () => {
        for (const name of names) await write(name, undefined);
        if (listsKeys) return;
        const left = (await list()).filter((name) => !names.includes(name));
        await write(INDEX, left.length > 0 ? left : undefined);
      }),
  };
}

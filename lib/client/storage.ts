/** The shape of `localStorage`, and of React Native's AsyncStorage. */
export interface Storage {
  getItem(key: string): string | null | undefined | Promise<string | null | undefined>;
  setItem(key: string, value: string): unknown;
  removeItem(key: string): unknown;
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

/** One JSON value in a storage. Undefined is no value. */
export interface Slot<T> {
  read(): Promise<T | undefined>;
  /** Reads afresh each time, so that two tabs do not overwrite each other's entries. */
  update(change: (value: T | undefined) => T | undefined): Promise<void>;
}

const turnsByStorage = new WeakMap<Storage, ReturnType<typeof createTurns>>();

export function createSlot<T>(storage: Storage, key: string): Slot<T> {
  const inTurn = turnsByStorage.get(storage) ?? createTurns();
  turnsByStorage.set(storage, inTurn);
  const read = async (): Promise<T | undefined> =>
    JSON.parse((await storage.getItem(key)) ?? "null") ?? undefined;
  return {
    read: () => inTurn(read),
    update: (change) =>
      inTurn(async () => {
        const value = change(await read());
        await (value === undefined
          ? storage.removeItem(key)
          : storage.setItem(key, JSON.stringify(value)));
      }),
  };
}

// The client, wired to the app in this process.
import { createClient } from "../../lib/client/index.ts";
import { serve } from "./service.ts";

const url = "http://rather.test";
export const direct = (target, init) => serve(new Request(target, init));
export const offline = () => Promise.reject(new TypeError("fetch failed"));
export const connect = (options) => createClient({ url, fetch: direct, backoff: 0, ...options });
export const idsOf = async (shop, user = "u") =>
  (await shop.ok("GET", `/users/${user}/export`)).answers.map(({ id }) => id);

/** A `fetch` whose network can be taken away, or held up until `delay` resolves. */
export function switchedNetwork() {
  const network = {
    isUp: true,
    delay: undefined,
    async fetch(...all) {
      await network.delay;
      return network.isUp ? direct(...all) : offline();
    },
  };
  return network;
}

/** As `localStorage` is, or with `listsKeys` false the least that the client needs. */
export function mapStorage(listsKeys = true, kept = new Map()) {
  return {
    getItem: (key) => kept.get(key),
    setItem: (key, value) => kept.set(key, value),
    removeItem: (key) => kept.delete(key),
    ...(listsKeys && { getAllKeys: () => [...kept.keys()] }),
  };
}

/** Each method throws whenever `isBroken` says so, given its name. */
export function breakable(storage, isBroken) {
  const methods = Object.entries(storage).map(([name, method]) => [
    name,
    (...parameters) => {
      if (isBroken(name)) throw new Error("The storage is broken.");
      return method(...parameters);
    },
  ]);
  return Object.fromEntries(methods);
}

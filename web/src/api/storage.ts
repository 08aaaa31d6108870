// A browser that blocks storage throws on any use of it. The console then forgets on a reload.
import { type Signal, signal } from "@preact/signals";

type Area = "sessionStorage" | "localStorage";

/** The client's queue has the same prefix. */
const PREFIX = "rather/";

export function recall(area: Area, name: string): string | undefined {
  try {
    return window[area].getItem(PREFIX + name) ?? undefined;
  } catch {
    return undefined;
  }
}

/** A value that does not fit leaves no older one behind. */
export function remember(area: Area, name: string, value: string | undefined): void {
  try {
    window[area].removeItem(PREFIX + name);
    if (value !== undefined) window[area].setItem(PREFIX + name, value);
  } catch {}
}

export function tabStorage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

const signals = new Map<string, Signal>();

function toName(path: readonly string[]): string {
  return path.map((part) => `${encodeURIComponent(part)}/`).join("");
}

/** What the user set up, as JSON. It outlasts a change of view and a reload, and goes with the tab. */
export function kept<T>(path: readonly string[], initial: T): Signal<T> {
  const name = toName(path);
  const known = signals.get(name);
  if (known) return known;
  const stored = recall("sessionStorage", name);
  const made = signal<T>(stored ? JSON.parse(stored) : initial);
  made.subscribe((value) => remember("sessionStorage", name, JSON.stringify(value)));
  signals.set(name, made);
  return made;
}

/** All that is kept under a path: one model's, or with no path everything. */
export function forgetKept(...path: string[]): void {
  const start = toName(path);
  for (const name of signals.keys()) if (name.startsWith(start)) signals.delete(name);
  for (const name of Object.keys(tabStorage() ?? {}))
    if (name.startsWith(PREFIX + start)) sessionStorage.removeItem(name);
}

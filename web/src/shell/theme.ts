import { recall, remember } from "../api/storage.ts";

const root = document.documentElement;

export function restoreTheme(): void {
  root.dataset.theme = recall("localStorage", "theme") ?? "system";
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  root.dataset.theme = root.dataset.theme === opposite ? "system" : opposite;
  remember("localStorage", "theme", root.dataset.theme);
}

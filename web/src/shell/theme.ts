import { recall, remember } from "../api/storage.ts";

const root = document.documentElement;
const SYSTEM_IS_DARK = matchMedia("(prefers-color-scheme: dark)");

export function restoreTheme(): void {
  root.dataset.theme = recall("localStorage", "theme") ?? "system";
}

export function isDark(): boolean {
  const { theme } = root.dataset;
  return theme === "system" ? SYSTEM_IS_DARK.matches : theme === "dark";
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const opposite = SYSTEM_IS_DARK.matches ? "light" : "dark";
  root.dataset.theme = root.dataset.theme === opposite ? "system" : opposite;
  remember("localStorage", "theme", root.dataset.theme);
}

import { useLayoutEffect, useRef } from "preact/hooks";

/** By `KeyboardEvent.key` in lower case. They rest while a field or a dialog has the keyboard. */
export function useShortcuts(actions: Readonly<Record<string, () => void>>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const action = latest.current[event.key.toLowerCase()];
      const isTaken =
        (event.target as Element).closest("input, select, textarea, .scroller, .screen") ??
        document.querySelector("dialog[open]");
      if (!action || isTaken || event.repeat || event.metaKey || event.ctrlKey || event.altKey)
        return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}

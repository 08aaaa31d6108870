import { useLayoutEffect, useRef } from "preact/hooks";

const TAKES_TEXT = "input:not([type=checkbox]), textarea, .screen";
/** These use letters and arrows, and have no use for digits. */
const TAKES_MOVES = "select, .scroller";

/** By `KeyboardEvent.key` in lower case. They rest while a field or a dialog needs the key. */
export function useShortcuts(actions: Readonly<Record<string, () => void>>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const action = latest.current[event.key.toLowerCase()];
      const takers = /^\d$/.test(event.key) ? TAKES_TEXT : `${TAKES_TEXT}, ${TAKES_MOVES}`;
      const isTaken =
        (event.target as Element).closest(takers) ?? document.querySelector("dialog[open]");
      if (!action || isTaken || event.repeat || event.metaKey || event.ctrlKey || event.altKey)
        return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}

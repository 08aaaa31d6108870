// A right click, the menu key or a long press on a node. iOS fires no `contextmenu`, hence the timer.
import type { DOMAttributes } from "preact";
import { useRef } from "preact/hooks";

const HOLD_MILLISECONDS = 500;
/** A finger that strays further, in pixels, is dragging. */
const SLOP = 10;

export function usePress(onPress: (node: string) => void): DOMAttributes<HTMLDivElement> {
  const hold = useRef<{ timer: number; x: number; y: number }>(null);
  const hasFired = useRef(false);
  const cancel = (): void => clearTimeout(hold.current?.timer);

  function press({ target }: Event): boolean {
    const id = (target as Element).closest<HTMLElement>("[data-node], dialog")?.dataset.node;
    if (id !== undefined) onPress(id);
    return id !== undefined;
  }

  return {
    onContextMenu(event) {
      cancel();
      if (press(event)) event.preventDefault();
    },
    onPointerDown(event) {
      cancel();
      hasFired.current = false;
      if (event.pointerType === "mouse") return;
      const timer = setTimeout(() => {
        hasFired.current = press(event);
      }, HOLD_MILLISECONDS);
      hold.current = { timer, x: event.clientX, y: event.clientY };
    },
    onPointerMove({ clientX, clientY }) {
      const { x = clientX, y = clientY } = hold.current ?? {};
      if (Math.hypot(clientX - x, clientY - y) > SLOP) cancel();
    },
    onPointerUp: cancel,
    onPointerCancel: cancel,
    // Lifting the finger would otherwise click on whatever the menu has put under it.
    onTouchEnd(event) {
      if (hasFired.current && event.cancelable) event.preventDefault();
    },
  };
}

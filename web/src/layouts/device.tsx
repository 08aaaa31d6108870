import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Size } from "../../../lib/client/index.ts";
import { Icon } from "../ui/icon.tsx";
import { useWidth } from "../ui/width.ts";
import { usePress } from "./press.ts";
import { Scaled } from "./scaled.tsx";
import { lastPressed } from "./widgets/state.ts";

/** In pixels: the frame's border and padding on both sides, and the most that a screen takes. */
const BEZEL = 28;
const TALLEST = 640;
/** A pointer's widgets are small, so they are drawn larger where there is room. */
const LARGEST_SCALE = 1.3;
const KEY_STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-10, 0],
  ArrowRight: [10, 0],
  ArrowUp: [0, -10],
  ArrowDown: [0, 10],
};

interface Props {
  readonly size: Size;
  readonly onResize: (size: Size) => void;
  readonly onPress: (node: string) => void;
  readonly children: ComponentChildren;
}

export function Device({ size, onResize, onPress, children }: Props): VNode {
  const [stage, room] = useWidth();
  const [drag, setDrag] = useState<{ x: number; y: number; from: Size; scale: number }>();
  useEffect(() => {
    lastPressed.value = undefined;
  }, [size]);
  const fitting = Math.max(0, room - BEZEL) / size.width;
  const scale = Math.min(drag?.scale ?? Math.min(LARGEST_SCALE, TALLEST / size.height), fitting);
  const grow = (from: Size, across: number, down: number): void =>
    onResize({
      width: Math.max(1, Math.round(from.width + across)),
      height: Math.max(1, Math.round(from.height + down)),
    });
  return (
    <div ref={stage} class="stage">
      <div class="device" {...usePress(onPress)}>
        <Scaled size={size} scale={scale}>
          {children}
        </Scaled>
        <p class="clip" aria-live="polite">
          {lastPressed.value ? `Pressed ${lastPressed.value}` : `${size.width} × ${size.height}`}
        </p>
        <button
          type="button"
          class="grip"
          aria-label="Resize the screen, by dragging or with the arrow keys"
          onPointerDown={({ currentTarget, pointerId, clientX, clientY }) => {
            currentTarget.setPointerCapture(pointerId);
            setDrag({ x: clientX, y: clientY, from: size, scale });
          }}
          // The frame is centred, so its corner moves half as far as its width grows.
          onPointerMove={({ clientX, clientY }) =>
            drag &&
            grow(drag.from, (2 * (clientX - drag.x)) / drag.scale, (clientY - drag.y) / drag.scale)
          }
          onPointerUp={() => setDrag(undefined)}
          onPointerCancel={() => setDrag(undefined)}
          onKeyDown={(event) => {
            const step = KEY_STEPS[event.key];
            if (!step) return;
            event.preventDefault();
            event.stopPropagation();
            grow(size, ...step);
          }}
        >
          <Icon name="corner" />
        </button>
      </div>
    </div>
  );
}

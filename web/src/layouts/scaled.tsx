import type { ComponentChildren, VNode } from "preact";
import type { Size } from "../../../lib/client/index.ts";

interface Props {
  readonly size: Size;
  readonly scale: number;
  readonly children: ComponentChildren;
}

/** A screen in a layout's own units, which takes its scaled size on the page. */
export function Scaled({ size: { width, height }, scale, children }: Props): VNode {
  return (
    <div class="scaled" style={{ width: `${width * scale}px`, height: `${height * scale}px` }}>
      <div
        class="screen"
        style={{ width: `${width}px`, height: `${height}px`, scale: String(scale) }}
      >
        {children}
      </div>
    </div>
  );
}

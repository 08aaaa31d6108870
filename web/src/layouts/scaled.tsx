import type { ComponentChildren, RefObject, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Size } from "../../../lib/client/index.ts";

/** An element's width, as the window changes it. */
export function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(element.current as Element);
    return () => observer.disconnect();
  }, []);
  return [element, width];
}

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

import type { ComponentChildren, VNode } from "preact";
import { useWidth } from "../ui/width.ts";

interface Props {
  /** What it shows, in words, for those who cannot see it. */
  readonly label: string;
  readonly draw: (width: number) => [height: number, shapes: ComponentChildren];
}

/** It is drawn again for each width, so its text keeps its size. */
export function Plot({ label, draw }: Props): VNode {
  const [holder, width] = useWidth();
  const [height, shapes] = width > 0 ? draw(width) : [];
  return (
    <div ref={holder}>
      {width > 0 && (
        <svg class="plot" role="img" aria-label={label} width={width} height={height}>
          {shapes}
        </svg>
      )}
    </div>
  );
}

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** It keeps its room where there is no picture, or one that does not load, so that cards stay level. */
export function Picture({ source }: { source?: string }): VNode {
  const [broken, setBroken] = useState<string>();
  return (
    <span class="photo">
      {source && source !== broken ? (
        // With a key, the last item's picture is not shown under a new name while the next one loads.
        <img
          key={source}
          alt=""
          referrerpolicy="no-referrer"
          loading="lazy"
          draggable={false}
          src={source}
          onError={() => setBroken(source)}
        />
      ) : (
        <Icon name="picture" />
      )}
    </span>
  );
}

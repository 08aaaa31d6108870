import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** Of the visible width. What was at the edge stays in view. */
const PAGE = 0.6;

/** For what may be larger than its panel. It takes the focus, so that the arrow keys scroll it. */
export function Scroller({
  title,
  children,
}: {
  title: string;
  children: ComponentChildren;
}): VNode {
  const element = useRef<HTMLElement>(null);
  const [hasMore, setHasMore] = useState(false);
  function measure(): void {
    const { scrollLeft = 0, scrollWidth = 0, clientWidth = 0 } = element.current ?? {};
    setHasMore(scrollWidth - scrollLeft - clientWidth > 1);
  }
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    for (const each of [element.current, element.current?.firstElementChild])
      observer.observe(each as Element);
    return () => observer.disconnect();
  }, []);
  return (
    <div class={hasMore ? "scroll-frame more" : "scroll-frame"}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WCAG 2.1.1 asks this of a region that scrolls. */}
      <section ref={element} class="scroller" aria-label={title} tabIndex={0} onScroll={measure}>
        {children}
      </section>
      {hasMore && (
        <button
          type="button"
          class="button square repeats"
          aria-label="More columns"
          onClick={() => element.current?.scrollBy({ left: PAGE * element.current.clientWidth })}
        >
          <Icon name="next" />
        </button>
      )}
    </div>
  );
}

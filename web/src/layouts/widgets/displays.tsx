// The widgets that show something or do something. A layout has no content, so theirs is filler.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../../ui/dialog.tsx";
import { countOf, kindOf, labelOf } from "../tree.ts";
import { Field } from "./inputs.tsx";
import { controlOf, lastPressed, setPlace, type WidgetProps } from "./state.ts";

/** U+FE0E asks for the plain glyph and not the emoji. */
const GLYPHS = new Map(
  Object.entries({
    Back: "«",
    Play: "▶\uFE0E",
    Stop: "■",
    Next: "»",
    New: "+",
    Delete: "×",
    Clear: "×",
  }),
);

export function Action({ node, option }: WidgetProps): VNode {
  const [label, kind] = [labelOf(node), kindOf(option)];
  return (
    <button
      type="button"
      class={kind === "link" ? "link" : "push"}
      aria-label={label}
      title={label}
      onClick={() => {
        lastPressed.value = label;
      }}
    >
      {kind === "icon" ? (GLYPHS.get(label) ?? label.slice(0, 2)) : label}
    </button>
  );
}

export function Readout({ node }: WidgetProps): VNode {
  return <output class="readout clip">{labelOf(node)}: nothing yet</output>;
}

export function Rows({ node, option }: WidgetProps): VNode {
  const hidden = Number(option.values.hiddenColumns) || 0;
  const columns = Math.max(1, Math.round(countOf(node, "columns") * (1 - Math.max(0, hidden))));
  return (
    <div class="rows">
      {Array.from({ length: countOf(node, "rows") }, (_, row) => (
        <button
          key={row}
          type="button"
          aria-pressed={controlOf(node).place.value === row}
          onClick={() => setPlace(node, row)}
        >
          <span class="clip">{`${labelOf(node)} ${row + 1}`}</span>
          {Array.from({ length: columns - 1 }, (_, column) => (
            <i key={column} />
          ))}
        </button>
      ))}
    </div>
  );
}

export function Picture({ node, option }: WidgetProps): VNode {
  const scrolls = kindOf(option) === "scrolling-picture";
  return (
    <div class={scrolls ? "picture scrolls" : "picture"} tabIndex={scrolls ? 0 : undefined}>
      <svg
        viewBox="0 0 120 100"
        preserveAspectRatio="xMidYMid slice"
        role="img"
        aria-label={labelOf(node)}
      >
        <circle cx="88" cy="28" r="9" />
        <path d="M0 100V74l32-36 26 30 18-15 44 35v12z" />
      </svg>
    </div>
  );
}

export function PopUp(props: WidgetProps): VNode {
  const [isOpen, setOpen] = useState(false);
  const { type } = Object(props.node.meta);
  const Inside = type === "table" ? Rows : type === "image" ? Picture : Field;
  return (
    <>
      <button type="button" class="push" onClick={() => setOpen(true)}>
        {labelOf(props.node)}…
      </button>
      {isOpen && (
        <Dialog title={labelOf(props.node)} onClose={() => setOpen(false)}>
          <div class="popped">
            <Inside {...props} />
          </div>
        </Dialog>
      )}
    </>
  );
}

import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { IconButton } from "../ui/icon.tsx";
import { Panel } from "../ui/panel.tsx";
import { attempt } from "../ui/toast.tsx";
import { toPicture } from "./picture.ts";

const SHOWN_MILLISECONDS = 2000;

interface Props {
  readonly title: string;
  readonly note: string;
  readonly children: ComponentChildren;
}

/** A panel with one plot, which can be copied or saved as a picture. */
export function Figure({ title, note, children }: Props): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const [isCopied, setCopied] = useState(false);
  const draw = (): Promise<Blob> =>
    toPicture(holder.current?.querySelector("svg.plot") as SVGSVGElement, title, note);

  async function copy(): Promise<void> {
    // Safari takes a picture only during the click, so it is given the promise of one.
    await navigator.clipboard.write([new ClipboardItem({ "image/png": draw() })]);
    setCopied(true);
    setTimeout(() => setCopied(false), SHOWN_MILLISECONDS);
  }

  async function save(): Promise<void> {
    const href = URL.createObjectURL(await draw());
    Object.assign(document.createElement("a"), { href, download: `${title}.png` }).click();
    setTimeout(() => URL.revokeObjectURL(href), SHOWN_MILLISECONDS);
  }

  const tools = (
    <div class="row joined corner">
      {"ClipboardItem" in window && (
        <IconButton
          icon={isCopied ? "check" : "copy"}
          label={isCopied ? "Copied" : "Copy as a picture"}
          onClick={() => attempt(copy())}
        />
      )}
      <IconButton icon="save" label="Save as a picture" onClick={() => attempt(save())} />
    </div>
  );
  return (
    <Panel title={title} note={note} tools={tools}>
      <div ref={holder} class="stack">
        {children}
      </div>
    </Panel>
  );
}

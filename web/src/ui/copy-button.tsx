import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

const SHOWN_MILLISECONDS = 2000;
const LABELS = { ready: "Copy", copied: "Copied", refused: "Select it to copy" };

export function CopyButton({ text }: { text: string }): VNode {
  const [state, setState] = useState<keyof typeof LABELS>("ready");
  useEffect(() => {
    const timer = setTimeout(() => setState("ready"), SHOWN_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [state]);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setState("copied");
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      setState("refused");
    }
  }
  return (
    <button type="button" class="button" aria-live="polite" onClick={copy}>
      <Icon name={state === "copied" ? "check" : "copy"} />
      {LABELS[state]}
    </button>
  );
}

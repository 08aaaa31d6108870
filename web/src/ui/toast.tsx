// Failures of things that the user did, which have no place of their own on the page.
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon, IconButton } from "./icon.tsx";
import { explain } from "./states.tsx";

const message = signal<string>();

function dismiss(): void {
  message.value = undefined;
}

export function report(error: unknown): void {
  message.value = explain(error as Error);
}

export type Run = (task: () => Promise<unknown>) => Promise<void>;

/** Runs one task at a time, so that a double click does not act twice, and reports a failure. */
export function useAction(): [run: Run, isBusy: boolean] {
  const [isBusy, setBusy] = useState(false);
  const lock = useRef(false);
  const run: Run = async (task) => {
    if (lock.current) return;
    lock.current = true;
    setBusy(true);
    await task().then(dismiss, report);
    lock.current = false;
    setBusy(false);
  };
  return [run, isBusy];
}

export function Toast(): VNode | null {
  // A failure from before the last sign-in is not this one's.
  useLayoutEffect(dismiss, []);
  if (!message.value) return null;
  return (
    <div class="toast notice bad" role="alert">
      <Icon name="alert" />
      <p>{message.value}</p>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

// Failures of things that the user did, which have no place of their own on the page.
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon, IconButton } from "./icon.tsx";
import { explain } from "./states.tsx";

const message = signal<string>();

/** After any of these the message is about something past. */
const MOVES_ON = ["click", "submit", "input", "hashchange", "online"];

function dismiss(): void {
  message.value = undefined;
}

export function report(error: unknown): void {
  message.value = explain(error as Error);
}

type Run = (task: () => Promise<unknown>) => Promise<void>;

/** Runs one task at a time, and reports a failure. */
export function useAction(): [run: Run, isBusy: boolean] {
  const [isBusy, setBusy] = useState(false);
  const lock = useRef(false);
  const run: Run = async (task) => {
    if (lock.current) return;
    lock.current = true;
    setBusy(true);
    await attempt(task());
    lock.current = false;
    setBusy(false);
  };
  return [run, isBusy];
}

export function attempt(task: Promise<unknown>): Promise<void> {
  dismiss();
  return task.then(() => {}, report);
}

export function Toast(): VNode | null {
  useLayoutEffect(() => {
    // A failure from before the last sign-in is not this one's.
    dismiss();
    const stop = new AbortController();
    // A click in the toast may be selecting its words.
    const moveOn = ({ target }: Event): unknown =>
      (target as Element).closest?.(".toast") ?? dismiss();
    for (const type of MOVES_ON)
      addEventListener(type, moveOn, { capture: true, signal: stop.signal });
    return () => stop.abort();
  }, []);
  if (!message.value) return null;
  return (
    <div class="toast notice bad" role="alert">
      <Icon name="alert" />
      <p>{message.value}</p>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

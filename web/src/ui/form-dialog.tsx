import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "./dialog.tsx";
import { explain, Notice } from "./states.tsx";

interface Props {
  readonly title: string;
  readonly verb: string;
  /** What it throws is shown in the form, which stays open. */
  readonly onSubmit: () => unknown;
  readonly onClose: () => void;
  readonly children: ComponentChildren;
}

export function FormDialog({ title, verb, onSubmit, onClose, children }: Props): VNode {
  const [state, setState] = useState<{ isBusy?: boolean; error?: Error }>({});
  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await onSubmit();
      onClose();
    } catch (error) {
      setState({ error: error as Error });
    }
  }
  return (
    <Dialog title={title} isKept onClose={onClose}>
      <form class="form" onSubmit={submit}>
        {children}
        {state.error && <Notice kind="bad">{explain(state.error)}</Notice>}
        <div class="row end">
          <button type="button" class="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" class="button primary" aria-disabled={state.isBusy}>
            {verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

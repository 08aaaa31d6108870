import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "./icon.tsx";
import { useAction } from "./toast.tsx";

interface DialogProps {
  readonly title: string;
  readonly kind?: "drawer" | "wide";
  /** It holds something that a stray press beside it must not throw away. */
  readonly isKept?: boolean;
  readonly onClose: () => void;
  readonly children: ComponentChildren;
}

/** The browser's own modal, which holds the focus and closes on Escape. */
export function Dialog({ title, kind, isKept, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    // The browser gives the focus back when a dialog closes, but not when it is removed.
    return () => queueMicrotask(() => opener?.focus({ preventScroll: true }));
  }, []);
  return (
    <dialog
      ref={dialog}
      class={kind}
      aria-label={title}
      onClose={onClose}
      onMouseDown={({ target }) => !isKept && target === dialog.current && onClose()}
    >
      <div class="sheet">
        <div class="bar">
          <h2>{title}</h2>
          <IconButton icon="close" label="Close" onClick={onClose} />
        </div>
        {children}
      </div>
    </dialog>
  );
}

interface ConfirmProps {
  readonly verb: string;
  readonly question: string;
  readonly onConfirm: () => Promise<unknown>;
  /** What will be lost. */
  readonly children: ComponentChildren;
}

/** A button for what cannot be undone. */
export function Confirm({ verb, question, onConfirm, children }: ConfirmProps): VNode {
  const [isOpen, setOpen] = useState(false);
  const [run, isBusy] = useAction();
  const close = (): void => setOpen(false);
  return (
    <>
      <button
        type="button"
        class="button quiet"
        aria-disabled={isBusy}
        onClick={() => setOpen(true)}
      >
        {verb}
      </button>
      {isOpen && (
        <Dialog title={question} onClose={close}>
          <p class="muted">{children}</p>
          <div class="row end">
            <button type="button" class="button" onClick={close}>
              Cancel
            </button>
            <button type="button" class="button danger" onClick={() => run(onConfirm).then(close)}>
              {verb}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

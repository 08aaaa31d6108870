// ARNAULD's Figure 1b: the other ways to show a control.
import type { VNode } from "preact";
import type { LayoutNode } from "../../../lib/client/index.ts";
import { toWords } from "../text/names.ts";
import { Dialog } from "../ui/dialog.tsx";
import { OptionPreview } from "./previews.tsx";
import { labelOf, offeredOptions } from "./tree.ts";

interface Props {
  readonly root: LayoutNode;
  readonly node: LayoutNode;
  readonly current: string;
  readonly onPick: (option: string) => void;
  readonly onClose: () => void;
}

export function WidgetMenu({ root, node, current, onPick, onClose }: Props): VNode {
  return (
    <Dialog title={`Show “${labelOf(node)}” as`} kind="wide" onClose={onClose}>
      {node.group && <p class="muted">The controls in its group change with it.</p>}
      <ul class="widget-menu">
        {offeredOptions(root, node).map(({ id }) => (
          <li key={id}>
            <OptionPreview node={node} optionId={id} isSmall />
            <button
              type="button"
              aria-current={id === current}
              onClick={() => (id === current ? onClose() : onPick(id))}
            >
              {toWords(id)}
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

import type { VNode } from "preact";
import { Dialog } from "../ui/dialog.tsx";
import { Empty } from "../ui/states.tsx";
import { requests } from "./requests.ts";
import { Snippet } from "./snippet.tsx";

export function CodeDrawer({ onClose }: { onClose: () => void }): VNode {
  return (
    <Dialog title="What you just did, as code" kind="drawer" onClose={onClose}>
      {requests.value.length === 0 ? (
        <Empty icon="code" title="Nothing yet">
          Answer a question or move a slider, and its request shows here.
        </Empty>
      ) : (
        <p class="muted">
          Newest first. Set <code>RATHER_KEY</code> to your key before you run one.
        </p>
      )}
      {requests.value.map((request) => (
        <Snippet key={request} request={request} />
      ))}
    </Dialog>
  );
}

// The views that are about one user of one model.
import type { VNode } from "preact";
import type { Learner } from "../api/learner.ts";
import { useQuery } from "../api/query.ts";
import { AskView } from "../ask/view.tsx";
import { CompareView } from "../compare/view.tsx";
import { LayoutsView } from "../layouts/view.tsx";
import { formatCount } from "../text/numbers.ts";
import { TuneView } from "../tune/view.tsx";
import { Icon } from "../ui/icon.tsx";
import { explain, Loaded } from "../ui/states.tsx";
import { useAction } from "../ui/toast.tsx";

const VIEWS = { ask: AskView, tune: TuneView, compare: CompareView, layouts: LayoutsView };

function Unsent({ learner }: { learner: Learner }): VNode | null {
  const [run, isBusy] = useAction();
  const unsent = learner.unsent.value;
  if (!unsent) return null;
  return (
    <div class="toast notice warn" role="alert">
      <Icon name="alert" />
      <p>
        <b>{formatCount(unsent.count, "change")} not saved yet.</b> {explain(unsent.error)}
      </p>
      <button
        type="button"
        class="button"
        aria-disabled={isBusy}
        onClick={() => run(() => learner.resend())}
      >
        Try again
      </button>
    </div>
  );
}

export function UserView({ view, learner }: { view: keyof typeof VIEWS; learner: Learner }): VNode {
  const ready = useQuery(() => learner.loadLog().then(() => true), []);
  const View = VIEWS[view];
  return (
    <>
      <Loaded query={ready} rows={8}>
        {() => <View learner={learner} />}
      </Loaded>
      <Unsent learner={learner} />
    </>
  );
}

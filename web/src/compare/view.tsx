import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Learner } from "../api/learner.ts";
import { useQuery } from "../api/query.ts";
import { MODEL } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { ImportLink } from "../shell/no-model.tsx";
import { ContextPicker } from "../ui/context-picker.tsx";
import { Select } from "../ui/fields.tsx";
import { Heading } from "../ui/panel.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { AddItem } from "./add-item.tsx";
import { Board } from "./board.tsx";
import { COLUMNS, type Comparison, loadComparison, type Method } from "./load.ts";

const METHODS = [
  ["correlation", "Correlation"],
  ["swap-distance", "Swap distance"],
] as const;

function Selection({ learner, method }: { learner: Learner; method: Method }): VNode {
  // Each context has its own items. With none, they are its best.
  const picked = learner.kept<readonly string[]>(`compare/${JSON.stringify(learner.context)}`, []);
  const edits = useSignal(0);
  const comparison = useQuery(
    () => loadComparison(learner, picked.value, method),
    [learner.context, method, edits.value],
  );
  function pick(ids: readonly string[]): void {
    picked.value = ids;
    edits.value++;
  }

  function toBoard(data: Comparison): VNode {
    const shown = data.items.map(({ id }) => id);
    // While the last edit loads, the next one starts from it.
    const ids = (): readonly string[] =>
      picked.value.length > 0 && comparison.isLoading ? picked.value : shown;
    async function add(id: string): Promise<void> {
      if (ids().length >= COLUMNS.most)
        throw new Error(`The table holds ${COLUMNS.most} items. Remove one first.`);
      await call(`GET ${MODEL}/items/{id}`, { path: { model: learner.model.id, id } });
      pick([...new Set([...ids(), id])]);
    }
    const remove = (id: string): void => pick(ids().filter((each) => each !== id));
    return (
      <Board
        learner={learner}
        comparison={data}
        isLoading={comparison.isLoading}
        // A move changes which items are best, and must not change which are compared.
        onMove={() => {
          if (picked.value.length === 0) picked.value = shown;
        }}
        onRemove={shown.length > COLUMNS.fewest ? remove : undefined}
      >
        <AddItem suggestions={data.suggestions} shown={shown} onAdd={add} />
        {picked.value.length > 0 && (
          <button type="button" class="button quiet" onClick={() => pick([])}>
            Show the best
          </button>
        )}
      </Board>
    );
  }

  return (
    <Loaded query={comparison} rows={8}>
      {toBoard}
    </Loaded>
  );
}

export function CompareView({ learner }: { learner: Learner }): VNode {
  const method = learner.kept<Method>("method", "correlation");
  const hasItems = learner.model.itemCount >= COLUMNS.fewest;
  const tools = (
    <>
      <ContextPicker learner={learner} />
      <Select
        label="Trade-offs by"
        options={METHODS}
        value={method.value}
        onChange={(to) => (method.value = to)}
      />
    </>
  );
  return (
    <>
      <Heading
        title="Compare"
        note="Drag a slider. The others follow what these items trade off, and the best moves to the left."
        tools={hasItems && tools}
      />
      {hasItems ? (
        <Selection learner={learner} method={method.value} />
      ) : (
        <div class="panel">
          <Empty icon="compare" title="No items to compare" action={<ImportLink />}>
            The table needs two items or more. Import some, or pick another model above.
          </Empty>
        </div>
      )}
    </>
  );
}

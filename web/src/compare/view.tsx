import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Item, RankedItem } from "../../../lib/client/index.ts";
import type { Learner } from "../api/learner.ts";
import { useQuery } from "../api/query.ts";
import { MODEL, USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { ImportLink } from "../shell/no-model.tsx";
import { ContextPicker } from "../ui/context-picker.tsx";
import { Select } from "../ui/fields.tsx";
import { Heading } from "../ui/panel.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { AddItem } from "./add-item.tsx";
import { Board, type Comparison } from "./board.tsx";

const COLUMNS = { fewest: 2, first: 6, most: 12 };
const SUGGESTIONS = 200;
const METHODS = [
  ["correlation", "Correlation"],
  ["swap-distance", "Swap distance"],
] as const;

type Method = (typeof METHODS)[number][0];

interface Start {
  readonly best: RankedItem[];
  readonly items: Item[];
}

function readItem({ path: { model } }: Learner, id: string): Promise<Item> {
  return call(`GET ${MODEL}/items/{id}`, { path: { model, id } });
}

/** The user's best items, so that a catalog of any size opens on a table that fits. */
async function loadStart(learner: Learner): Promise<Start> {
  const body = { limit: SUGGESTIONS, context: learner.context.value };
  const { items: best } = await call(`POST ${USER}/rank`, { path: learner.path, body });
  const first = best.slice(0, COLUMNS.first);
  return { best, items: await Promise.all(first.map(({ id }) => readItem(learner, id ?? ""))) };
}

function Selection(props: { learner: Learner; start: Start; method: Method }): VNode {
  const { learner, start, method } = props;
  const [items, setItems] = useState(start.items);
  const ids = items.map(({ id }) => id);
  const request = { items: ids, method, context: learner.context.value };
  const comparison = useQuery(async (): Promise<Comparison> => {
    const [sliders, tradeoffs] = await Promise.all([
      call(`POST ${USER}/sliders`, { path: learner.path, body: request }),
      call(`POST ${MODEL}/tradeoffs`, { path: learner.path, body: request }),
    ]);
    return { items, request, sliders, tradeoffs };
  }, [request]);

  async function add(id: string): Promise<void> {
    if (!ids.includes(id)) setItems([...items, await readItem(learner, id)]);
  }
  const remove = (item: Item): void => setItems(items.filter((each) => each !== item));

  return (
    <Loaded query={comparison} rows={8}>
      {(data) => (
        <Board
          key={data}
          learner={learner}
          comparison={data}
          onRemove={items.length > COLUMNS.fewest ? remove : undefined}
          adder={
            items.length < COLUMNS.most && (
              <AddItem suggestions={start.best} shown={ids} onAdd={add} />
            )
          }
        />
      )}
    </Loaded>
  );
}

function Catalog({ learner, method }: { learner: Learner; method: Method }): VNode {
  return (
    <Loaded query={useQuery(() => loadStart(learner), [])} rows={8}>
      {(start) => <Selection learner={learner} start={start} method={method} />}
    </Loaded>
  );
}

export function CompareView({ learner }: { learner: Learner }): VNode {
  const [method, setMethod] = useState<Method>("correlation");
  const hasItems = learner.model.itemCount >= COLUMNS.fewest;
  const tools = (
    <>
      <ContextPicker learner={learner} />
      <Select label="Trade-offs by" options={METHODS} value={method} onChange={setMethod} />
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
        <Catalog learner={learner} method={method} />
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

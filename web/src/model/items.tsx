import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Item, Model } from "../../../lib/client/index.ts";
import { loadModels } from "../api/project.ts";
import { useQuery } from "../api/query.ts";
import { MODEL } from "../api/routes.ts";
import { act } from "../api/session.ts";
import { kept } from "../api/storage.ts";
import { ImportLink } from "../shell/no-model.tsx";
import { nameOf, pictureOf, toWords } from "../text/names.ts";
import { formatCount, formatNumber } from "../text/numbers.ts";
import { formatValue, readValue } from "../text/values.ts";
import { Confirm } from "../ui/dialog.tsx";
import { Check, Input } from "../ui/fields.tsx";
import { Panel } from "../ui/panel.tsx";
import { Picture } from "../ui/picture.tsx";
import { Loaded } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { ItemSearch } from "./search.ts";

const ROWS = 20;

export function ItemsPanel({ model }: { model: Model }): VNode {
  const search = useMemo(() => new ItemSearch(model.id), []);
  const place = kept([model.id, "", "items"], { words: "", start: 0 });
  const [picked, setPicked] = useState<readonly string[]>([]);
  const latest = useRef(place.value);
  latest.current = place.value;
  const page = useQuery(async () => {
    const asked = latest.current;
    const { words, start } = asked;
    const found = await search.find(words.trim(), start + ROWS + 1, () => latest.current === asked);
    // The last page may have lost its items since.
    const first = Math.min(start, ROWS * Math.floor(Math.max(0, found.length - 1) / ROWS));
    return { first, items: found.slice(first, first + ROWS), hasMore: found.length > first + ROWS };
  }, [place.value]);

  async function remove(): Promise<void> {
    const input = { path: { model: model.id }, body: { delete: [...picked] } };
    await act("Delete items", `PATCH ${MODEL}/items`, input);
    search.forget(picked);
    setPicked([]);
    page.reload();
    await loadModels();
  }

  function toRow(item: Item, _: number, all: Item[]) {
    const [id, name] = [item.id, nameOf(item)];
    const pick = (isOn: boolean): void =>
      setPicked(isOn ? [...picked, id] : picked.filter((each) => each !== id));
    const title = (
      <div class="row joined">
        <Check label={`Select ${name}`} isBare value={picked.includes(id)} onChange={pick} />
        {all.some(({ meta }) => pictureOf(meta)) && <Picture source={pictureOf(item.meta)} />}
        <div class="named">
          <b>{name}</b>
          {name !== id && <p>{id}</p>}
        </div>
      </div>
    );
    const values = model.attributes.map((each) => formatValue(readValue(item, each), each));
    return { key: id, cells: [title, ...values] };
  }

  const turner = (label: string, start: number, isOpen: boolean): VNode => (
    <button
      type="button"
      class="button repeats"
      disabled={!isOpen}
      onClick={() => (place.value = { ...place.value, start })}
    >
      {label}
    </button>
  );
  if (model.itemCount === 0)
    return <Panel title="Items" note="This model has none." tools={<ImportLink />} />;
  const tools = (
    <div class="row">
      {picked.length > 0 && (
        <>
          <span class="muted small">{picked.length} selected</span>
          <Confirm
            verb="Delete"
            question={`Delete ${formatCount(picked.length, "item")}?`}
            onConfirm={remove}
          >
            {picked.join(", ")}. They leave every ranking, and what users said about them stays.
          </Confirm>
        </>
      )}
      <Input
        label="Search"
        hint="Name, id or value"
        value={place.value.words}
        onChange={(words) => (place.value = { words, start: 0 })}
      />
    </div>
  );
  const headers = ["Item", ...model.attributes.map(({ name }) => toWords(name))];
  return (
    <Panel title="Items" note={`${formatCount(model.itemCount, "item")}, by id.`} tools={tools}>
      <Loaded query={page} rows={8}>
        {({ first, items, hasMore }) => (
          <div class="stack" aria-busy={page.isLoading}>
            {items.length > 0 && (
              <Table
                key={first}
                title="List of items"
                isWide
                headers={headers}
                rows={items.map(toRow)}
              />
            )}
            <div class="bar">
              <p class="muted" role="status">
                {page.isLoading
                  ? "Searching…"
                  : items.length === 0
                    ? "No item matches."
                    : `Showing ${formatNumber(first + 1)} to ${formatNumber(first + items.length)}`}
              </p>
              <div class="row">
                {turner("Previous", first - ROWS, first > 0)}
                {turner("Next", first + ROWS, hasMore)}
              </div>
            </div>
          </div>
        )}
      </Loaded>
    </Panel>
  );
}

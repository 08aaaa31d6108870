import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RankedItem } from "../../../lib/client/index.ts";
import { nameOf } from "../text/names.ts";
import { Suggestions } from "../ui/fields.tsx";
import { useAction } from "../ui/toast.tsx";

interface Props {
  /** Offered by name. Any other item of the catalog is found by its id. */
  readonly suggestions: readonly RankedItem[];
  readonly shown: readonly (string | null)[];
  readonly onAdd: (id: string) => Promise<void>;
}

export function AddItem({ suggestions, shown, onAdd }: Props): VNode {
  const [typed, setTyped] = useState("");
  const [run] = useAction();
  function submit(event: Event): void {
    event.preventDefault();
    const wanted = typed.trim();
    const named = suggestions.find((item) => nameOf(item).toLowerCase() === wanted.toLowerCase());
    if (wanted) run(() => onAdd(named?.id ?? wanted).then(() => setTyped("")));
  }
  return (
    <form class="row joined" onSubmit={submit}>
      <label class="field">
        <input
          list="suggestions"
          aria-label="Item to add"
          placeholder="Item's name or id"
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </label>
      <Suggestions
        id="suggestions"
        values={suggestions.filter(({ id }) => !shown.includes(id)).map(nameOf)}
      />
      <button type="submit" class="button">
        Add
      </button>
    </form>
  );
}

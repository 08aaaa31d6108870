import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Model } from "../../../lib/client/index.ts";
import { changeModel } from "../api/project.ts";
import { toWords } from "../text/names.ts";
import { type Attribute, summarize } from "../text/values.ts";
import { Confirm } from "../ui/dialog.tsx";
import { Panel } from "../ui/panel.tsx";
import { Table } from "../ui/table.tsx";
import { attempt } from "../ui/toast.tsx";
import { AttributeForm } from "./attribute-form.tsx";
import { BetterEnd } from "./better-end.tsx";

export function AttributesPanel({ model }: { model: Model }): VNode {
  const [editing, setEditing] = useState<{ attribute?: Attribute }>();
  const change = (title: string, edit: (all: Attribute[]) => Attribute[]): Promise<void> =>
    changeModel(model.id, title, ({ attributes }) => ({ attributes: edit(attributes) }));
  const amend = (name: string, fields: Partial<Attribute>): Promise<void> =>
    change("Edit an attribute", (all) =>
      all.map((each) => (each.name === name ? ({ ...each, ...fields } as Attribute) : each)),
    );

  function toCells(attribute: Attribute): (VNode | null)[] {
    const { name, type, by } = attribute;
    const remove = (): Promise<void> =>
      change("Remove an attribute", (all) => all.filter((each) => each.name !== name));
    return [
      <div key="name">
        <b>{name}</b> <span class="badge accent">{toWords(type)}</span>{" "}
        {by && <span class="badge">By {by}</span>}
        <p>{summarize(attribute)}</p>
      </div>,
      <BetterEnd
        key="better"
        name={name}
        attribute={attribute}
        onChange={(better) => attempt(amend(name, { better }))}
      />,
      <span key="actions" class="row joined end">
        <button type="button" class="button quiet" onClick={() => setEditing({ attribute })}>
          Edit
        </button>
        <Confirm verb="Remove" question={`Remove “${name}”?`} onConfirm={remove}>
          It no longer counts in any user's ranking. Their answers stay.
        </Confirm>
      </span>,
    ];
  }

  const add = (
    <button type="button" class="button" onClick={() => setEditing({})}>
      Add attribute
    </button>
  );
  const rows = model.attributes.map((each) => ({ key: each.name, cells: toCells(each) }));
  return (
    <Panel
      title="Attributes"
      note={
        rows.length > 0
          ? "Say which end is better where everyone agrees. It saves questions."
          : "None. Rather learns each item's own appeal."
      }
      tools={add}
    >
      {rows.length > 0 && (
        <Table title="List of attributes" headers={["Attribute", "Better end", ""]} rows={rows} />
      )}
      {editing && (
        <AttributeForm
          model={model}
          attribute={editing.attribute}
          onSave={(saved) =>
            editing.attribute
              ? amend(saved.name, saved)
              : change("Add an attribute", (all) => [...all, saved])
          }
          onClose={() => setEditing(undefined)}
        />
      )}
    </Panel>
  );
}

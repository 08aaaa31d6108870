import type { VNode } from "preact";
import { loadModels, models } from "../api/project.ts";
import { MODEL } from "../api/routes.ts";
import { act } from "../api/session.ts";
import { forgetKept } from "../api/storage.ts";
import { ImportLink } from "../shell/no-model.tsx";
import { go, linkTo, route } from "../shell/route.ts";
import { formatNumber } from "../text/numbers.ts";
import { Confirm } from "../ui/dialog.tsx";
import { Panel } from "../ui/panel.tsx";
import { Empty } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";

async function remove(model: string): Promise<void> {
  await act("Delete a model", `DELETE ${MODEL}`, { path: { model } });
  forgetKept(model);
  if (route.value.model === model) go({ model: undefined });
  await loadModels();
}

export function ModelsPanel(): VNode {
  const rows = models.value.map(({ id, itemCount, attributes, learner }) => ({
    key: id,
    cells: [
      <a key="open" href={linkTo({ view: "model", model: id })}>
        {id}
      </a>,
      formatNumber(itemCount),
      attributes.length,
      <span key="learner" class="badge">
        {learner}
      </span>,
      <Confirm key="delete" verb="Delete" question={`Delete “${id}”?`} onConfirm={() => remove(id)}>
        Its items, its layouts and every user's answers go with it, for good.
      </Confirm>,
    ],
  }));
  return (
    <Panel title="Models" note="Each is one kind of decision.">
      {rows.length > 0 ? (
        <Table
          title="List of models"
          headers={["Model", "Items", "Attributes", "Learner", ""]}
          rows={rows}
        />
      ) : (
        <Empty icon="data" title="No models yet" action={<ImportLink />}>
          Make the first from a spreadsheet of your items.
        </Empty>
      )}
    </Panel>
  );
}

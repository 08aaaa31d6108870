import type { VNode } from "preact";
import type { Population } from "../../../lib/client/index.ts";
import { useQuery } from "../api/query.ts";
import { MODEL } from "../api/routes.ts";
import { act, call } from "../api/session.ts";
import { formatCount, formatDay, formatPercent } from "../text/numbers.ts";
import { Importances } from "../ui/importances.tsx";
import { Panel } from "../ui/panel.tsx";
import { Loaded } from "../ui/states.tsx";
import { useAction } from "../ui/toast.tsx";

/** With fewer users, the service keeps the model's own prior. */
const FEWEST_USERS = 10;

function provenance({ count, fittedAt, slipRate }: Population): string {
  if (!fittedAt || count < FEWEST_USERS)
    return `This is the model's own prior. A fit needs ${FEWEST_USERS} users who have answered.`;
  const slips = `About ${formatPercent(slipRate)} of their answers look like slips.`;
  return `Fitted on ${formatCount(count, "user")}, ${formatDay(fittedAt)}. ${slips}`;
}

export function PopulationPanel({ model }: { model: string }): VNode {
  const input = { path: { model } };
  const population = useQuery(() => call(`GET ${MODEL}/population`, input), [model]);
  const [run, isFitting] = useAction();
  const refit = (): Promise<void> =>
    act("Refit the population", `POST ${MODEL}/population`, input).then(population.reload);
  const button = (
    <button type="button" class="button" aria-disabled={isFitting} onClick={() => run(refit)}>
      {isFitting ? "Fitting…" : "Refit now"}
    </button>
  );
  return (
    <Panel title="Population" note={`New users of “${model}” start here.`} tools={button}>
      <Loaded query={population} rows={5}>
        {(data) => (
          <>
            <Importances importance={data.importance} />
            <p class="muted small">{provenance(data)}</p>
          </>
        )}
      </Loaded>
    </Panel>
  );
}

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Model } from "../../../lib/client/index.ts";
import { useQuery } from "../api/query.ts";
import { MODEL } from "../api/routes.ts";
import { act, call } from "../api/session.ts";
import { ImportLink } from "../shell/no-model.tsx";
import { Heading } from "../ui/panel.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { useAction } from "../ui/toast.tsx";
import { EvaluationPlots } from "./evaluation.tsx";
import { FEWEST_USERS, PopulationPlots } from "./population.tsx";
import { SegmentPlots } from "./segments.tsx";

export function InsightsView({ model }: { model: Model }): VNode {
  const input = { path: { model: model.id } };
  const [fits, setFits] = useState(0);
  const [run, isFitting] = useAction();
  const population = useQuery(() => call(`GET ${MODEL}/population`, input), [fits]);
  const evaluation = useQuery(async () => {
    const last = await call(`GET ${MODEL}/evaluation`, input);
    // With too few users it costs little to measure again, and there may be enough by now.
    return last.isEnough ? last : call(`POST ${MODEL}/evaluation`, input);
  }, [fits]);
  const segments = useQuery(() => call(`GET ${MODEL}/segments`, input), [fits]);

  async function refit(): Promise<void> {
    await act("Refit the population", `POST ${MODEL}/population`, input);
    setFits(fits + 1);
  }

  const button = (
    <button type="button" class="button" aria-disabled={isFitting} onClick={() => run(refit)}>
      {isFitting ? "Fitting…" : "Refit now"}
    </button>
  );
  const isEarly = evaluation.data?.isEnough === false && segments.data?.isEnough === false;
  return (
    <>
      <Heading
        title="Insights"
        note={`What the users of “${model.id}” have shown. Each plot can be copied into a slide.`}
        tools={button}
      />
      <Loaded query={population} rows={6}>
        {(data) => <PopulationPlots model={model} population={data} />}
      </Loaded>
      {isEarly ? (
        <div class="panel">
          <Empty icon="insights" title="Too few users so far" action={<ImportLink />}>
            Once {FEWEST_USERS} have answered, this shows how well Rather predicts them, and what
            kinds of user there are. A choice study or ratings that you already have will do.
          </Empty>
        </div>
      ) : (
        <>
          <Loaded query={evaluation} rows={6}>
            {(data) => <EvaluationPlots evaluation={data} />}
          </Loaded>
          <Loaded query={segments} rows={6}>
            {(found) => <SegmentPlots model={model} found={found} />}
          </Loaded>
        </>
      )}
    </>
  );
}

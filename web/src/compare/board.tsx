// The table and the two matrices, for one set of items in one context.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Answer, Sliders } from "../../../lib/client/index.ts";
import { NOT_AHEAD } from "../api/answers.ts";
import type { Learner } from "../api/learner.ts";
import { USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { Icon } from "../ui/icon.tsx";
import { Panel } from "../ui/panel.tsx";
import { report, useAction } from "../ui/toast.tsx";
import { HeatMap } from "./heat-map.tsx";
import type { Comparison } from "./load.ts";
import { SliderPanel } from "./sliders.ts";
import { CompareTable } from "./table.tsx";

interface Props {
  readonly learner: Learner;
  readonly comparison: Comparison;
  readonly isLoading: boolean;
  readonly onMove: () => void;
  readonly onRemove?: (id: string) => void;
  /** The controls that pick the items. */
  readonly children: ComponentChildren;
}

export function Board({
  learner,
  comparison,
  isLoading,
  onMove,
  onRemove,
  children,
}: Props): VNode {
  const { items, appeal, request, sliders, tradeoffs } = comparison;
  const [run] = useAction();
  const send = (answer: Answer): Promise<Sliders | undefined> =>
    learner.answer({ ...answer, next: NOT_AHEAD }, request.context) as Promise<Sliders>;
  const panel = useMemo(() => {
    function move(attribute: string, to: number): Promise<Sliders | undefined> {
      onMove();
      return send({ type: "slider", attribute, to, ...request });
    }
    return new SliderPanel(sliders, move, report);
  }, [comparison]);
  useEffect(() => () => panel.release(), [panel]);
  const last = learner.log.value.at(-1);

  async function undo(): Promise<void> {
    if (last) await learner.undo(last.id);
    panel.adopt(await call(`POST ${USER}/sliders`, { path: learner.path, body: request }));
  }

  async function reset(): Promise<void> {
    const reply = await send({ type: "slider-reset", ...request });
    if (reply) panel.adopt(reply);
  }

  return (
    <>
      <div class="panel flush" aria-busy={isLoading}>
        <div class="bar">
          <div class="row">{children}</div>
          <div class="row">
            <button
              type="button"
              class="button quiet"
              disabled={!last?.type.startsWith("slider")}
              onClick={() => run(undo)}
            >
              <Icon name="undo" /> Undo
            </button>
            <button type="button" class="button" onClick={() => run(reset)}>
              Reset sliders
            </button>
          </div>
        </div>
        <CompareTable
          key={panel}
          learner={learner}
          items={items}
          appeal={appeal}
          panel={panel}
          onRemove={onRemove}
        />
      </div>
      {panel.settled.value.attributes.length > 1 && (
        <div class="halves">
          <Panel
            title="Trade-offs, R"
            note="How far each column follows each row, among these items."
          >
            {tradeoffs.attributes.length > 1 ? (
              <HeatMap title="Matrix R" tradeoffs={tradeoffs} />
            ) : (
              <p class="muted">R needs two attributes whose better end the model states.</p>
            )}
          </Panel>
          <Panel
            title="Learned, P"
            note="Sliders that you move one after the other stop dragging each other."
          >
            <HeatMap title="Matrix P" tradeoffs={panel.settled.value} />
          </Panel>
        </div>
      )}
    </>
  );
}

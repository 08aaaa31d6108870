// The table and the two matrices, for one set of items in one context.
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Body, Item, Sliders, Tradeoffs } from "../../../lib/client/index.ts";
import type { Learner } from "../api/learner.ts";
import { USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { Icon } from "../ui/icon.tsx";
import { Panel } from "../ui/panel.tsx";
import { report, useAction } from "../ui/toast.tsx";
import { HeatMap } from "./heat-map.tsx";
import { SliderPanel } from "./sliders.ts";
import { CompareTable } from "./table.tsx";

export interface Comparison {
  readonly items: Item[];
  readonly request: NonNullable<Body<`POST ${typeof USER}/sliders`>>;
  readonly sliders: Sliders;
  readonly tradeoffs: Tradeoffs;
}

interface Props {
  readonly learner: Learner;
  readonly comparison: Comparison;
  readonly onRemove?: (item: Item) => void;
  readonly adder: VNode | false;
}

export function Board({ learner, comparison, onRemove, adder }: Props): VNode {
  const { items, request, sliders, tradeoffs } = comparison;
  const [run] = useAction();
  const panel = useMemo(() => {
    const send = async (attribute: string, to: number): Promise<Sliders> =>
      (await learner.answer(
        { type: "slider", attribute, to, ...request },
        request.context,
      )) as Sliders;
    return new SliderPanel(sliders, send, report);
  }, []);
  useEffect(() => () => panel.release(), []);
  const last = learner.log.value.at(-1);

  async function undo(): Promise<void> {
    if (last) await learner.undo(last.id);
    panel.adopt(await call(`POST ${USER}/sliders`, { path: learner.path, body: request }));
  }

  async function reset(): Promise<void> {
    panel.adopt((await learner.answer({ type: "slider-reset", ...request })) as Sliders);
  }

  return (
    <>
      <div class="panel flush">
        <div class="bar">
          <div>{adder}</div>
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
        <CompareTable learner={learner} items={items} panel={panel} onRemove={onRemove} />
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

// The best rendering for this user, which they can resize, use and correct.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Layout, RatherError, type Size } from "../../../lib/client/index.ts";
import type { Learner } from "../api/learner.ts";
import { useQuery } from "../api/query.ts";
import { USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { toWords } from "../text/names.ts";
import { formatCount } from "../text/numbers.ts";
import { Select, TextField } from "../ui/fields.tsx";
import { Failure, Notice, Skeleton } from "../ui/states.tsx";
import { useCritiques } from "./critiques.ts";
import { Device } from "./device.tsx";
import { Drawing } from "./drawing.tsx";
import { FollowUpDialog } from "./follow-up.tsx";
import { nameAmong, nodesOf } from "./tree.ts";
import { WidgetMenu } from "./widget-menu.tsx";

function TooSmall({ needed, onResize }: { needed: Size; onResize: (size: Size) => void }): VNode {
  const size = { width: Math.ceil(needed.width), height: Math.ceil(needed.height) };
  return (
    <Notice
      kind="warn"
      action={{ label: `Grow to ${size.width} × ${size.height}`, run: () => onResize(size) }}
    >
      Nothing fits a screen this small.
    </Notice>
  );
}

export function Canvas({ learner, layout }: { learner: Learner; layout: Layout }): VNode {
  const resized = learner.kept<Size | undefined>(`screen/${layout.id}`, undefined);
  const screen = resized.value ?? layout.screen;
  const setScreen = (size: Size): void => {
    resized.value = size;
  };
  const [pressed, setPressed] = useState("");
  const { followUp, correct, settle } = useCritiques(learner, layout.id, screen);
  const body = { layout: layout.id, screen, context: learner.context };
  const {
    data: rendering,
    error,
    reload,
  } = useQuery(
    () => call(`POST ${USER}/render`, { path: learner.path, body }),
    [learner.changes.value, body],
  );
  const needed = error instanceof RatherError ? error.problem.wouldFit : undefined;
  const dropped = (!error && rendering?.dropped?.length) || 0;
  const nodes = nodesOf(layout.root);
  const node = nodes.find(({ id }) => id === pressed);
  const sideField = (side: keyof Size): VNode => (
    <TextField
      label={toWords(side)}
      value={String(screen[side])}
      onChange={(typed) =>
        +typed > 0 && +typed < Infinity && setScreen({ ...screen, [side]: +typed })
      }
    />
  );
  return (
    <section class="panel flush canvas" aria-label="Rendering">
      <div class="bar">
        <div class="row sides">
          {sideField("width")}
          {sideField("height")}
        </div>
        <Select
          label="Control to change"
          isBare
          options={[
            ["", "Change a control…"],
            ...nodes.map((each) => [each.id, nameAmong(nodes, each)] as const),
          ]}
          value={pressed}
          onChange={setPressed}
        />
      </div>
      <Device size={screen} onResize={setScreen} onPress={setPressed}>
        {rendering ? (
          <div inert={Boolean(error)}>
            <Drawing node={layout.root} rendering={rendering} />
          </div>
        ) : (
          !error && <Skeleton />
        )}
      </Device>
      <div class="foot">
        {needed ? (
          <TooSmall needed={needed} onResize={setScreen} />
        ) : (
          error && <Failure error={error} retry={reload} />
        )}
        {dropped > 0 && (
          <Notice kind="warn">
            This screen has no room for {formatCount(dropped, "correction")} that you made.
          </Notice>
        )}
        <p class="muted">
          Right-click or long-press a control to change it. The change holds until you undo it. Drag
          the corner to resize.
        </p>
      </div>
      {node && rendering && (
        <WidgetMenu
          root={layout.root}
          node={node}
          current={rendering.choices[node.id]}
          onClose={() => setPressed("")}
          onPick={(option) => {
            setPressed("");
            correct(node, rendering.choices[node.id], option);
          }}
        />
      )}
      {followUp && (
        <FollowUpDialog
          learner={learner}
          asked={{ ...followUp, layout: layout.id }}
          onSettle={settle}
        />
      )}
    </section>
  );
}

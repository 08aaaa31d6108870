import type { VNode } from "preact";
import type { InlineOption, Rendering } from "../../../lib/client/index.ts";
import type { Learner } from "../api/learner.ts";
import { useLayout } from "../layouts/load.ts";
import { OptionPreview, ScreenPreview } from "../layouts/previews.tsx";
import { labelOf, nodesOf } from "../layouts/tree.ts";
import { toWords } from "../text/names.ts";
import { Loaded } from "../ui/states.tsx";
import { Card, OptionFace, titleOf } from "./card.tsx";
import type { Asked, Verdict } from "./interview.ts";

export interface CardsProps {
  readonly learner: Learner;
  readonly asked: Asked;
  readonly onChoose: (verdict: Verdict) => void;
}

function ItemCards({ learner, asked, onChoose }: CardsProps): VNode {
  const options = asked.options as InlineOption[];
  const shared = { options, attributes: learner.model.attributes, differences: asked.differences };
  return (
    <div class="cards" style={{ "--count": options.length }}>
      {options.map((option, place) => (
        <Card
          key={place}
          name={titleOf(option, options)}
          place={place}
          onChoose={() => onChoose(place)}
        >
          <OptionFace option={option} {...shared} />
        </Card>
      ))}
    </div>
  );
}

/** ARNAULD's Figure 2: one control with all else equal, or the two whole screens that follow. */
function LayoutCards({ learner, asked, onChoose, id }: CardsProps & { id: string }): VNode {
  return (
    <Loaded query={useLayout(learner.model.id, id)} rows={6}>
      {(layout) => {
        const node = nodesOf(layout.root).find((each) => each.id === asked.node);
        return (
          <>
            <p class="muted">
              {node
                ? `How should “${labelOf(node)}” look in ${labelOf(layout.root)}, with all else equal?`
                : "That choice changes other controls too, outlined here. Which screen is better?"}
            </p>
            <div class={node ? "cards" : "cards screens"}>
              {asked.options.map(({ id = "", meta }, place) => (
                <Card key={place} name={toWords(id)} place={place} onChoose={() => onChoose(place)}>
                  <h3>{toWords(id)}</h3>
                  {node ? (
                    <OptionPreview node={node} optionId={id} />
                  ) : (
                    <ScreenPreview
                      layout={layout}
                      rendering={meta as Rendering}
                      marked={asked.nodes}
                    />
                  )}
                </Card>
              ))}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

export function Cards(props: CardsProps): VNode {
  const { layout } = props.asked;
  return layout ? <LayoutCards key={layout} id={layout} {...props} /> : <ItemCards {...props} />;
}

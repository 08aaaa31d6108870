// One option alone, to swipe or to rate.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { InlineOption } from "../../../lib/client/index.ts";
import { Icon } from "../ui/icon.tsx";
import { OptionFace } from "./card.tsx";
import type { CardsProps } from "./cards.tsx";
import { STARS } from "./interview.ts";

/** In pixels. A shorter drag springs back. */
const SWIPE = 90;
const DEGREES_PER_PIXEL = 0.03;

function Face({ learner, asked }: CardsProps): VNode {
  const options = asked.options as InlineOption[];
  return <OptionFace option={options[0]} options={options} attributes={learner.model.attributes} />;
}

export function SwipeCard(props: CardsProps): VNode {
  const [drag, setDrag] = useState<{ from: number; by: number }>();
  const by = drag?.by ?? 0;
  const leaning = by > 0 ? "like" : "dislike";
  return (
    <div class="cards single">
      <article
        class={drag ? "card swipe held" : "card swipe"}
        style={{ translate: `${by}px`, rotate: `${by * DEGREES_PER_PIXEL}deg` }}
        onPointerDown={({ currentTarget, pointerId, clientX, button }) => {
          if (button !== 0) return;
          currentTarget.setPointerCapture(pointerId);
          setDrag({ from: clientX, by: 0 });
        }}
        onPointerMove={({ clientX }) => drag && setDrag({ ...drag, by: clientX - drag.from })}
        onPointerCancel={() => setDrag(undefined)}
        onPointerUp={() => {
          setDrag(undefined);
          if (Math.abs(by) >= SWIPE) props.onChoose(leaning);
        }}
      >
        <Face {...props} />
        {by !== 0 && (
          <span
            class={by > 0 ? "stamp good" : "stamp bad"}
            style={{ opacity: Math.abs(by) / SWIPE }}
          >
            {leaning}
          </span>
        )}
      </article>
      <div class="judge">
        <button
          type="button"
          class="button"
          aria-label="Dislike"
          onClick={() => props.onChoose("dislike")}
        >
          <Icon name="close" /> Dislike <kbd>←</kbd>
        </button>
        <button
          type="button"
          class="button"
          aria-label="Like"
          onClick={() => props.onChoose("like")}
        >
          <Icon name="heart" /> Like <kbd>→</kbd>
        </button>
      </div>
    </div>
  );
}

export function RateCard(props: CardsProps): VNode {
  return (
    <div class="cards single">
      <article class="card">
        <Face {...props} />
      </article>
      <fieldset class="judge stars" aria-label="Rating">
        {Array.from({ length: STARS }, (_, place) => (
          <button
            key={place}
            type="button"
            class="button"
            aria-label={`${place + 1} of ${STARS} stars`}
            onClick={() => props.onChoose({ stars: place + 1 })}
          >
            <Icon name="star" /> <kbd>{place + 1}</kbd>
          </button>
        ))}
      </fieldset>
    </div>
  );
}

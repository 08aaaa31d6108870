import type { VNode } from "preact";
import type { RankedItem } from "../../../lib/client/index.ts";
import type { Learner } from "../api/learner.ts";
import { useQuery } from "../api/query.ts";
import { USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { nameOf, toWords } from "../text/names.ts";
import { formatCount, formatPercent } from "../text/numbers.ts";
import { Panel } from "../ui/panel.tsx";
import { Loaded } from "../ui/states.tsx";

const SHOWN = 5;
/** A lead or a lag below this share of the item's largest is not worth a mention. */
const NOTABLE = 0.15;

/** The two attributes that put an item furthest above the average, and the one furthest below. */
function Reasons({ item, average }: { item: RankedItem; average: Record<string, number> }): VNode {
  const gaps = Object.entries(item.explain ?? {})
    .map(([name, share]) => ({ name, gap: share - average[name] }))
    .sort((left, right) => right.gap - left.gap);
  const least = NOTABLE * Math.max(...gaps.map(({ gap }) => Math.abs(gap)));
  const ahead = gaps.filter(({ gap }) => gap > least).slice(0, 2);
  const behind = gaps.filter(({ gap }) => gap < -least).slice(-1);
  const badge = (verb: string, kind: string, reasons: typeof gaps): VNode | false => {
    const text = `${verb} on ${reasons.map(({ name }) => toWords(name)).join(", ")}`;
    return (
      reasons.length > 0 && (
        <span class={kind} title={text}>
          {text}
        </span>
      )
    );
  };
  return (
    <span class="reasons">
      {badge("Wins", "badge good", ahead)}
      {badge("Loses", "badge", behind)}
    </span>
  );
}

export function Ranking({ learner }: { learner: Learner }): VNode {
  const body = { limit: SHOWN, explain: true, context: learner.context.value };
  const ranking = useQuery(
    () => call(`POST ${USER}/rank`, { path: learner.path, body }),
    [learner.changes.value, body],
  );
  const note = `Best of ${formatCount(learner.model.itemCount, "item")}, with the chance of being picked.`;
  return (
    <Panel title="Live ranking" note={note}>
      <Loaded query={ranking} rows={7}>
        {({ items, average = {} }) => (
          <ol class="ranking" style={{ "--rows": items.length }}>
            {items.map((item, place) => (
              <li key={item.id} style={{ "--place": place }}>
                <span class="place">{place + 1}</span>
                <b class="clip" title={nameOf(item)}>
                  {nameOf(item)}
                </b>
                <Reasons item={item} average={average} />
                <span class="chance">{formatPercent(item.probability)}</span>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </Panel>
  );
}

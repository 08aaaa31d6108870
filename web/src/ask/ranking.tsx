import type { VNode } from "preact";
import type { QuestionRequest, RankedItem } from "../../../lib/client/index.ts";
import type { Learner } from "../api/learner.ts";
import { useQuery } from "../api/query.ts";
import { USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { nameOf, pictureOf, toWords } from "../text/names.ts";
import { formatCount, formatPercent } from "../text/numbers.ts";
import { Panel } from "../ui/panel.tsx";
import { Picture } from "../ui/picture.tsx";
import { Loaded } from "../ui/states.tsx";

const SHOWN = 5;
/** In letters, for the names of two attributes. */
const ROOM = 16;
/** A lead or a lag below this share of the item's largest is not worth a mention. */
const NOTABLE = 0.15;
/** A smaller lead than this means that all the items are level. */
const ROUNDING = 1e-9;

/** The two attributes that put an item furthest above the average, and the one furthest below. */
function Reasons({ item, average }: { item: RankedItem; average: Record<string, number> }): VNode {
  const gaps = Object.entries(item.explain ?? {})
    .map(([name, share]) => ({ name, gap: share - average[name] }))
    .sort((left, right) => right.gap - left.gap);
  const least = NOTABLE * Math.max(...gaps.map(({ gap }) => Math.abs(gap)));
  const leading = gaps.filter(({ gap }) => gap > least).slice(0, 2);
  const isLong = leading.map(({ name }) => name).join("").length > ROOM;
  const ahead = isLong ? leading.slice(0, 1) : leading;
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

/**
 * The score, on a scale that a person can read. The chance of being picked would not do: an item that
 * may be loved or hated has a better chance than a safe one that ranks above it.
 */
function matchOf(score: number, best: number, average: Record<string, number>): number {
  const usual = Object.values(average).reduce((sum, share) => sum + share, 0);
  const lead = best - usual;
  return lead > ROUNDING ? Math.max(0, 0.5 + (0.5 * (score - usual)) / lead) : 0.5;
}

export function Ranking({
  learner,
  where,
}: {
  learner: Learner;
  where: QuestionRequest["where"];
}): VNode {
  const body = { limit: SHOWN, explain: true, where, context: learner.context };
  const ranking = useQuery(
    () => call(`POST ${USER}/rank`, { path: learner.path, body }),
    [learner.changes.value, body],
  );
  const among = where ? "those in the filter" : formatCount(learner.model.itemCount, "item");
  return (
    <Panel
      title="Live ranking"
      note={`How well each matches. The best of ${among} is 100%, and the average one 50%.`}
    >
      <Loaded query={ranking} rows={7}>
        {({ items, average = {} }) =>
          items.length === 0 ? (
            <p class="muted">No item matches the filter.</p>
          ) : (
            <ol class="ranking" style={{ "--rows": items.length }}>
              {items.map((item, place) => (
                <li key={item.id} style={{ "--place": place }}>
                  <span class="place">{place + 1}</span>
                  {items.some(({ meta }) => pictureOf(meta)) && (
                    <Picture source={pictureOf(item.meta)} />
                  )}
                  <b class="clip" title={nameOf(item)}>
                    {nameOf(item)}
                  </b>
                  <Reasons item={item} average={average} />
                  <span class="match">
                    {formatPercent(matchOf(item.score, items[0].score, average))}
                  </span>
                </li>
              ))}
            </ol>
          )
        }
      </Loaded>
    </Panel>
  );
}

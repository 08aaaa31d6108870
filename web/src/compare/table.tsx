// The sticky-slider paper's Figure 1. Cells keep their place in the document and slide to their
// rank, so a drag moves no element and a row's cells are drawn again only when the order changes.
import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Item, rankItems, type Scoring, sliderWeights } from "../../../lib/client/index.ts";
import type { Learner } from "../api/learner.ts";
import { hasOrder } from "../model/better-end.tsx";
import { nameOf, pictureOf, toWords } from "../text/names.ts";
import { type Attribute, formatValue, leads, readValue } from "../text/values.ts";
import { IconButton } from "../ui/icon.tsx";
import { Picture } from "../ui/picture.tsx";
import { Scroller } from "../ui/scroller.tsx";
import type { SliderPanel } from "./sliders.ts";

/** More rows than this scroll under the items' names. */
const ROOM = 11;

function Slider({ panel, row, label }: { panel: SliderPanel; row: number; label: string }): VNode {
  const position = Math.round(panel.positions.value[row]);
  return (
    <>
      <span class="position">{position}</span>
      <input
        type="range"
        aria-label={label}
        value={position}
        style={{ "--filled": `${position}%` }}
        onInput={({ currentTarget }) => panel.drag(row, currentTarget.valueAsNumber)}
        onChange={() => panel.releaseSoon()}
        onPointerUp={() => panel.release()}
        onBlur={() => panel.release()}
      />
    </>
  );
}

function scoringOf(attributes: readonly Attribute[]): Omit<Scoring, "weights"> {
  const collect = <T,>(read: (attribute: Attribute) => T | undefined): Record<string, T> =>
    Object.fromEntries(
      attributes.flatMap((each) =>
        read(each) === undefined ? [] : [[each.name, read(each) as T]],
      ),
    );
  return { defaults: collect((each) => each.default), by: collect((each) => each.by) };
}

interface Props {
  readonly learner: Learner;
  readonly items: Item[];
  readonly appeal: Scoring["appeal"];
  readonly panel: SliderPanel;
  readonly onRemove?: (id: string) => void;
}

export function CompareTable({ learner, items, appeal, panel, onRemove }: Props): VNode {
  const { attributes } = learner.model;
  const scoring = useMemo(() => scoringOf(attributes), [attributes]);
  // As text, so that an order that has not changed is the same value.
  const order = useComputed(() => {
    const weights = sliderWeights(panel.settled.value, panel.positions.value);
    const ranked = rankItems({ ...scoring, appeal, weights }, items, learner.context);
    return items.map((item) => ranked.findIndex(({ id }) => id === item.id)).join();
  });
  const places = order.value.split(",").map(Number);
  const slide = (column: number) => ({
    style: { translate: `${100 * (places[column] - column)}%` },
    "data-place": places[column] + 1,
  });
  const hasPictures = items.some(({ meta }) => pictureOf(meta));
  const sliders = panel.settled.value.attributes;
  const rows = useMemo(
    () =>
      attributes
        .map((attribute) => ({
          name: attribute.name,
          row: sliders.indexOf(attribute.name),
          canSlide: hasOrder(attribute),
          cells: items.map((item) => ({
            text: formatValue(readValue(item, attribute), attribute),
            isBest: leads(item, items, attribute),
          })),
        }))
        .sort((left, right) => Number(left.row < 0) - Number(right.row < 0)),
    [sliders],
  );
  return (
    <Scroller title="Items and sliders">
      <table
        class={rows.length > ROOM ? "compare long" : "compare"}
        style={{ "--columns": items.length }}
      >
        <thead>
          <tr>
            <th scope="col">How much it matters</th>
            {items.map((item, column) => (
              <th key={item.id} scope="col" {...slide(column)}>
                <span class="place">{places[column] + 1}</span>
                {onRemove && (
                  <IconButton
                    icon="close"
                    label={`Remove ${nameOf(item)}`}
                    onClick={() => onRemove(item.id)}
                  />
                )}
                {hasPictures && <Picture source={pictureOf(item.meta)} />}
                <b>{nameOf(item)}</b>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, row, canSlide, cells }) => (
            <tr key={name}>
              <th scope="row">
                <div class="slider">
                  <span class="clip" title={name}>
                    {toWords(name)}
                  </span>
                  {row < 0 ? (
                    <small>
                      {canSlide ? "No better end learned yet" : "Counts, but has no slider"}
                    </small>
                  ) : (
                    <Slider panel={panel} row={row} label={toWords(name)} />
                  )}
                </div>
              </th>
              {cells.map(({ text, isBest }, column) => (
                <td key={items[column].id} {...slide(column)}>
                  {isBest && <span class="lead" role="img" aria-label="Best:" />}
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

import type { VNode } from "preact";
import type { Model, Segment, Segments } from "../../../lib/client/index.ts";
import { BarShapes, heightOfBars, importanceBars } from "../plots/bars.tsx";
import { Figure } from "../plots/figure.tsx";
import { Plot } from "../plots/plot.tsx";
import { scaleOf } from "../plots/scale.ts";
import { wrap } from "../plots/words.ts";
import { nameOf, toWords } from "../text/names.ts";
import { formatCount, formatPercent } from "../text/numbers.ts";
import { Panel } from "../ui/panel.tsx";
import { FEWEST_USERS } from "./population.tsx";

const SHOWN = { attributes: 4, items: 3 };
const NARROWEST = 250;
const GAP = 32;
const LINE = 19;
const STRIP = 22;
/** Of `.plot`. They repeat if there are more segments. */
const COLOURS = 6;

function describeTrait(model: Model, trait: Segment["standsOut"][number]): string {
  const { attribute, value, context, weight, others } = trait;
  const name = toWords(attribute);
  const where = context ? ` (${toWords(context)})` : "";
  if (value !== undefined) return `Keener on ${toWords(value)} (${name})${where}`;
  // A weight near zero has no direction worth telling of.
  if (weight * others > 0 || Math.abs(weight) < Math.abs(others) / 2)
    return `Cares ${Math.abs(weight) > Math.abs(others) ? "more" : "less"} about ${name}${where}`;
  const isBoolean = model.attributes.some(
    (each) => each.name === attribute && each.type === "boolean",
  );
  const [more, less] = isBoolean ? ["Wants", "Avoids"] : ["Wants higher", "Wants lower"];
  return `${weight > others ? more : less} ${name}${where}`;
}

function sentencesOf(model: Model, { standsOut, favourites }: Segment): string[] {
  const names = favourites.slice(0, SHOWN.items).map(nameOf);
  return [
    ...standsOut.map((trait) => describeTrait(model, trait)),
    ...(names.length > 0 ? [`Favourites: ${names.join(", ")}`] : []),
  ];
}

function titleOf({ share }: Segment, at: number): string {
  return `Segment ${at + 1}: ${formatPercent(share)} of users`;
}

function drawSegments(model: Model, segments: Segment[], width: number): [number, VNode] {
  const fitting = Math.max(1, Math.floor((width + GAP) / (NARROWEST + GAP)));
  const rows = Math.ceil(segments.length / fitting);
  const columns = Math.ceil(segments.length / rows);
  const pitch = (width + GAP) / columns;
  const words = segments.map((each) =>
    sentencesOf(model, each).flatMap((text) => wrap(text, pitch - GAP)),
  );
  const bars = segments.map(({ importance }) =>
    importanceBars(importance).slice(0, SHOWN.attributes),
  );
  const most = Math.max(...bars.flat().map(({ value }) => value));
  const barsTop = 26 + LINE * Math.max(...words.map(({ length }) => length));
  const rowHeight = barsTop + heightOfBars(bars[0].length) + GAP / 2;
  const toX = scaleOf([0, 1], [0, width + 2]);
  const shapes = segments.map((segment, at) => {
    const before = segments.slice(0, at).reduce((sum, { share }) => sum + share, 0);
    const top = STRIP + GAP / 2 + Math.floor(at / columns) * rowHeight;
    return (
      <g key={at} class={`kind-${at % COLOURS}`}>
        <rect
          class="solid"
          x={toX(before)}
          width={Math.max(1, toX(segment.share) - 2)}
          height={STRIP}
          rx={4}
        />
        <g transform={`translate(${(at % columns) * pitch} ${top})`}>
          <circle class="solid" cx={5} cy={9} r={5} />
          <text class="strong" x={16} y={13}>
            {titleOf(segment, at)}
          </text>
          {words[at].map((line, row) => (
            <text key={row} y={35 + row * LINE}>
              {line}
            </text>
          ))}
          <g transform={`translate(0 ${barsTop})`}>
            <BarShapes bars={bars[at]} format={formatPercent} most={most} width={pitch - GAP} />
          </g>
        </g>
      </g>
    );
  });
  return [STRIP + rows * rowHeight, <g key="segments">{shapes}</g>];
}

export function SegmentPlots({ model, found }: { model: Model; found: Segments }): VNode {
  const { users, segments } = found;
  if (segments.length === 0)
    return (
      <Panel
        title="Kinds of user"
        note={`Finding them takes ${FEWEST_USERS} users who have answered.`}
      />
    );
  if (segments.length === 1) {
    const alike = `These ${formatCount(users, "user")} do not fall into distinct kinds.`;
    return (
      <Panel title="Kinds of user" note={[alike, ...sentencesOf(model, segments[0])].join(" ")} />
    );
  }
  const note = `${segments.length} kinds among ${formatCount(users, "user")}: what sets each apart, and what matters most to it.`;
  const said = segments.map((each, at) =>
    [titleOf(each, at), ...sentencesOf(model, each)].join(". "),
  );
  return (
    <Figure title="Kinds of user" note={note}>
      <Plot label={said.join(". ")} draw={(width) => drawSegments(model, segments, width)} />
    </Figure>
  );
}

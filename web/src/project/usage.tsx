import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Usage } from "../../../lib/client/index.ts";
import { useQuery } from "../api/query.ts";
import { call } from "../api/session.ts";
import { formatCount, formatDay, formatMoney, formatNumber, toLength } from "../text/numbers.ts";
import { Segments } from "../ui/fields.tsx";
import { Figures } from "../ui/figures.tsx";
import { Panel } from "../ui/panel.tsx";
import { Loaded } from "../ui/states.tsx";

const DAY = 86_400_000;
const PERIODS = { 7: "7 days", 30: "30 days", 90: "90 days" } as Record<string, string>;

function toDay(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** The API lists only the days with answers, and a day twice if its price changed. */
function everyDay({ from, to, days }: Usage): { day: string; answers: number }[] {
  const length = 1 + (Date.parse(to) - Date.parse(from)) / DAY;
  return Array.from({ length }, (_, offset) => {
    const day = toDay(Date.parse(from) + offset * DAY);
    const own = days.filter((each) => each.day === day);
    return { day, answers: own.reduce((sum, { answers }) => sum + answers, 0) };
  });
}

/** A round number whose half is whole too. */
function axisTop(most: number): number {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(most / 2)));
  return Math.max(10, Math.ceil(most / step) * step);
}

function Chart({ usage }: { usage: Usage }): VNode {
  const days = everyDay(usage);
  const top = axisTop(Math.max(1, ...days.map(({ answers }) => answers)));
  return (
    <figure class="chart">
      <div class="axis" aria-hidden="true">
        {[top, top / 2, 0].map((level) => (
          <span key={level}>{formatNumber(level)}</span>
        ))}
      </div>
      <div class="bars">
        {days.map(({ day, answers }) => {
          const label = `${formatDay(day)}: ${formatCount(answers, "answer")}`;
          return (
            <span key={day} role="img" aria-label={label} title={label}>
              {answers > 0 && <span style={{ height: toLength(answers / top) }} />}
            </span>
          );
        })}
        {usage.total.answers === 0 && <p class="muted">No answers in this period</p>}
      </div>
      <figcaption>
        <span>{formatDay(usage.from)}</span>
        <span>{formatDay(usage.to)}</span>
      </figcaption>
    </figure>
  );
}

export function UsagePanel(): VNode {
  const [period, setPeriod] = useState("30");
  const usage = useQuery(() => {
    const query = { from: toDay(Date.now() - (Number(period) - 1) * DAY) };
    return call("GET /v1/usage", { query });
  }, [period]);
  return (
    <Panel
      title="Usage"
      note={`Answers stored by ${usage.data ? `“${usage.data.name}”` : "this project"}, by UTC day.`}
      tools={<Segments label="Period" options={PERIODS} value={period} onChange={setPeriod} />}
    >
      <Loaded query={usage} rows={6}>
        {(data) => (
          <>
            <Figures
              figures={{
                Answers: formatNumber(data.total.answers),
                Cost: formatMoney(data.total.cost, data.currency),
                "Monthly cap": data.monthlyCap === null ? "None" : formatNumber(data.monthlyCap),
              }}
            />
            <Chart usage={data} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

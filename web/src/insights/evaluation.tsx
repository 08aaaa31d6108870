import type { VNode } from "preact";
import type { Evaluation } from "../../../lib/client/index.ts";
import { type Bar, Bars } from "../plots/bars.tsx";
import { Figure } from "../plots/figure.tsx";
import { Lines, type Series } from "../plots/lines.tsx";
import { formatCount, formatDay, formatNumber, formatPercent } from "../text/numbers.ts";
import { Figures } from "../ui/figures.tsx";
import { Panel } from "../ui/panel.tsx";

const PREDICTORS = [
  ["personal", "Personal"],
  ["population", "Population"],
  ["chance", "Chance"],
] as const;

function formatPoints(share: number): string {
  return `${share < 0 ? "−" : "+"}${Math.abs(100 * share).toFixed(1)}`;
}

function Growth({ evaluation: { byAnswers } }: { evaluation: Evaluation }): VNode | null {
  if (byAnswers.length < 2) return null;
  const lines = PREDICTORS.map(([series, label]): Series => {
    const points = byAnswers.map(({ earlier, hitRate, intervals }) => {
      const [low, high] = series === "chance" ? [] : intervals.hitRate[series];
      return { x: earlier, y: hitRate[series], low, high };
    });
    return { series, label, points };
  });
  return (
    <Figure title="How it improves with each answer" note="Answers predicted, with 95% intervals.">
      <Lines lines={lines} across="Answers that the user had given" format={formatNumber} isCount />
    </Figure>
  );
}

function Calibration({ evaluation: { calibration } }: { evaluation: Evaluation }): VNode | null {
  if (calibration.length < 2) return null;
  const points = calibration.map(({ predicted: x, observed: y, interval: [low, high] }) => ({
    x,
    y,
    low,
    high,
  }));
  const lines: Series[] = [
    { series: "personal", label: "Came true", points },
    { series: "chance", label: "Perfect", points: points.map(({ x }) => ({ x, y: x })) },
  ];
  return (
    <Figure
      title="Whether its confidence holds"
      note="How often a prediction came true, with a 95% interval."
    >
      <Lines lines={lines} across="How sure Rather was" format={formatPercent} />
    </Figure>
  );
}

export function EvaluationPlots({ evaluation }: { evaluation: Evaluation }): VNode {
  const { verdict, intervals, users, answers, measuredAt, lift } = evaluation;
  if (!intervals || !measuredAt) return <Panel title="Does it work?" note={verdict} />;
  const barsOf = (measure: "hitRate" | "logLoss"): Bar[] =>
    PREDICTORS.map(([series, label]) => ({
      series,
      label,
      value: evaluation[measure][series] ?? 0,
      interval: series === "chance" ? undefined : intervals[measure][series],
    }));
  const basis = `${formatCount(answers, "answer")} from ${formatCount(users, "user")}`;
  const figures = {
    "Answers predicted": formatPercent(evaluation.hitRate.personal ?? 0),
    [`Points over the population (${intervals.lift.hitRate.map(formatPoints).join(" to ")})`]:
      formatPoints(lift.hitRate ?? 0),
    "Users tested": formatNumber(users),
  };
  return (
    <>
      <Panel
        title="Does it work?"
        note={`Each answer was predicted before Rather saw it. Measured ${formatDay(measuredAt)}.`}
      >
        <p class="verdict">{verdict}</p>
        <Figures figures={figures} />
      </Panel>
      <div class="halves">
        <Figure title="Answers predicted" note={`Of ${basis}, with 95% intervals.`}>
          <Bars bars={barsOf("hitRate")} format={formatPercent} most={1} />
        </Figure>
        <Figure
          title="Surprise at each answer"
          note="Log-loss, with 95% intervals. Lower is better."
        >
          <Bars bars={barsOf("logLoss")} format={(loss) => loss.toFixed(2)} />
        </Figure>
        <Growth evaluation={evaluation} />
        <Calibration evaluation={evaluation} />
      </div>
    </>
  );
}

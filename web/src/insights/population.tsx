import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Model, Population } from "../../../lib/client/index.ts";
import { Bars, importanceBars } from "../plots/bars.tsx";
import { Curves, curvesOf } from "../plots/curves.tsx";
import { Figure } from "../plots/figure.tsx";
import { toWords } from "../text/names.ts";
import { formatCount, formatDay, formatPercent } from "../text/numbers.ts";
import { ContextFields } from "../ui/context-picker.tsx";
import { Panel } from "../ui/panel.tsx";
import { useFirst } from "../ui/show-all.tsx";

/** With fewer users, the service keeps the model's own prior. */
export const FEWEST_USERS = 10;
const SHOWN = 9;

function provenance({ count, fittedAt, isServed, slipRate }: Population): string {
  if (!fittedAt || count < FEWEST_USERS)
    return `This is the model's own prior. A fit needs ${FEWEST_USERS} users who have answered.`;
  const fitted = `${formatCount(count, "user")}, ${formatDay(fittedAt)}`;
  return isServed
    ? `Fitted on ${fitted}. About ${formatPercent(slipRate)} of their answers look like slips.`
    : `This is the model's own prior, since a fit on ${fitted}, did not predict them better.`;
}

export function PopulationPlots({
  model,
  population,
}: {
  model: Model;
  population: Population;
}): VNode {
  const [picked, setPicked] = useState<Record<string, string>>({});
  const { contexts = [] } = model;
  const context = {
    ...Object.fromEntries(contexts.map(({ name, values }) => [name, values[0]])),
    ...picked,
  };
  const all = importanceBars(population.importance);
  const [bars, showAll] = useFirst(all, SHOWN);
  if (!all.some(({ value }) => value > 0))
    return (
      <Panel
        title="What matters to everyone"
        note={`No attribute is known to matter. ${provenance(population)}`}
      />
    );
  const curves = curvesOf(model, population, context);
  const caveat =
    model.itemCount === 0 ? " Between the values that users were shown, a curve is a guess." : "";
  const where = Object.values(context).map((value) => ` ${toWords(value)}.`);
  return (
    <div class={curves.length > 0 ? "halves" : "stack"}>
      <Figure
        title="What matters to everyone"
        note={`Share of the score. ${provenance(population)}`}
      >
        <Bars bars={bars} format={formatPercent} />
        {showAll}
      </Figure>
      {curves.length > 0 && (
        <Figure
          title="The typical user's curves"
          note={`Higher is liked more.${where.join("")}${caveat}`}
        >
          <Curves curves={curves} />
          {contexts.length > 0 && (
            <div class="row">
              <ContextFields model={model} context={context} onChange={setPicked} />
            </div>
          )}
        </Figure>
      )}
    </div>
  );
}

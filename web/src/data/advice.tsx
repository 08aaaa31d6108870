// What an import would do to the models that are there, and how its items would look.
import type { VNode } from "preact";
import { OptionFace } from "../ask/card.tsx";
import { formatCount, formatNumber } from "../text/numbers.ts";
import { Panel } from "../ui/panel.tsx";
import { Notice } from "../ui/states.tsx";
import { freeName, isNew, type Plan, type Report, twinOf } from "./plan.ts";

const PREVIEWED = { cards: 3, attributes: 8 };

interface Props {
  readonly fileName: string;
  readonly plan: Plan;
  readonly report: Report;
  readonly onPlan: (plan: Plan) => void;
}

export function Advice({ fileName, plan, report, onPlan }: Props): VNode | null {
  const into = (label: string, model: string) => ({
    label,
    run() {
      const options = { ...plan.options, replace: undefined };
      onPlan({ ...plan, model, options, stated: [...plan.stated, "model"] });
    },
  });
  const { planned, attributes } = report;
  if (!isNew(plan))
    return (
      <Notice
        kind={planned?.deleted ? "warn" : "accent"}
        action={into("Use a new model", freeName(fileName))}
      >
        {planned
          ? `This adds ${formatCount(planned.created, "item")} to “${plan.model}”, replaces ${formatNumber(planned.updated)} and deletes ${formatNumber(planned.deleted)}.`
          : `This adds to “${plan.model}”. An answer that it already has is not stored or billed again. If these are other people with the same ids, set a user prefix.`}
      </Notice>
    );
  const twin = twinOf(fileName, report);
  if (twin && twin.id !== plan.model)
    return (
      <Notice kind="warn" action={into("Use that model", twin.id)}>
        “{twin.id}” has the same attributes.{" "}
        {plan.kind === "study"
          ? "If it has these answers too, a new model stores and bills them again."
          : "Use it if this file updates its catalog."}
      </Notice>
    );
  if (plan.kind === "catalog" || attributes?.length) return null;
  return (
    <Notice kind="warn">
      These answers name items, and say nothing else of them. If a model has those items, put its
      name in “Into model”. A new model bills every answer, even one that another model has.
    </Notice>
  );
}

export function Preview({
  report: { sample = [], attributes = [] },
}: {
  report: Report;
}): VNode | null {
  const options = sample.slice(0, PREVIEWED.cards).map((item) => ({ values: {}, ...item }));
  if (options.length === 0) return null;
  const first = attributes.slice(0, PREVIEWED.attributes);
  const cut = first.length < attributes.length ? `, with the first ${first.length} attributes` : "";
  return (
    <Panel title="Preview" note={`The first items, as users will see them${cut}.`}>
      <div class="cards" style={{ "--count": PREVIEWED.cards }}>
        {options.map((option) => (
          <article key={option.id} class="card">
            <OptionFace option={option} options={options} attributes={first} />
          </article>
        ))}
      </div>
    </Panel>
  );
}

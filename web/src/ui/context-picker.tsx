import type { VNode } from "preact";
import type { Model } from "../../../lib/client/index.ts";
import type { Learner, Situation } from "../api/learner.ts";
import { toWords } from "../text/names.ts";
import { Select } from "./fields.tsx";

interface Props {
  readonly model: Model;
  readonly context?: Situation;
  readonly onChange: (context: Situation) => void;
}

/** Nothing, for a model without contexts. */
export function ContextFields({ model, context, onChange }: Props): VNode {
  return (
    <>
      {model.contexts?.map(({ name, values }) => (
        <Select
          key={name}
          label={toWords(name)}
          options={values.map((value) => [value, toWords(value)])}
          value={context?.[name] ?? ""}
          onChange={(value) => onChange({ ...context, [name]: value })}
        />
      ))}
    </>
  );
}

export function ContextPicker(props: { learner: Learner; onPick?: () => void }): VNode {
  const { learner, onPick } = props;
  function pick(context: Situation): void {
    learner.context = context;
    onPick?.();
  }
  return <ContextFields model={learner.model} context={learner.context} onChange={pick} />;
}

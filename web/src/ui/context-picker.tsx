import type { VNode } from "preact";
import type { Learner } from "../api/learner.ts";
import { toWords } from "../text/names.ts";
import { Select } from "./fields.tsx";

/** Nothing, for a model without contexts. */
export function ContextPicker(props: { learner: Learner; onPick?: () => void }): VNode {
  const { learner } = props;
  const { model, context } = learner;
  return (
    <>
      {model.contexts?.map(({ name, values }) => (
        <Select
          key={name}
          label={toWords(name)}
          options={values.map((value) => [value, toWords(value)])}
          value={context?.[name] ?? ""}
          onChange={(value) => {
            learner.context = { ...context, [name]: value };
            props.onPick?.();
          }}
        />
      ))}
    </>
  );
}

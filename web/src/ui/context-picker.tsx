import type { VNode } from "preact";
import type { Learner } from "../api/learner.ts";
import { toWords } from "../text/names.ts";
import { Select } from "./fields.tsx";

/** Nothing, for a model without contexts. */
export function ContextPicker(props: { learner: Learner; onPick?: () => void }): VNode {
  const { model, context } = props.learner;
  return (
    <>
      {model.contexts?.map(({ name, values }) => (
        <Select
          key={name}
          label={toWords(name)}
          options={values.map((value) => [value, toWords(value)])}
          value={context.value?.[name] ?? ""}
          onChange={(value) => {
            context.value = { ...context.value, [name]: value };
            props.onPick?.();
          }}
        />
      ))}
    </>
  );
}

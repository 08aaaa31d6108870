import type { VNode } from "preact";
import type { Attribute } from "../text/values.ts";
import { Select } from "../ui/fields.tsx";

const ENDS = {
  number: { higher: "Higher", lower: "Lower" },
  boolean: { higher: "Yes", lower: "No" },
  category: { higher: "Last value", lower: "First value" },
};

export function hasOrder(attribute: Attribute): boolean {
  return attribute.type === "category" ? Boolean(attribute.values) : attribute.type !== "tags";
}

interface Props {
  readonly name: string;
  readonly attribute: Attribute;
  readonly onChange: (better: Attribute["better"]) => void;
}

export function BetterEnd({ name, attribute, onChange }: Props): VNode | null {
  if (attribute.type === "tags" || !hasOrder(attribute)) return null;
  const { higher, lower } = ENDS[attribute.type];
  return (
    <Select
      label={`Better end of ${name}`}
      isBare
      options={[
        ["", "Learn it"],
        ["higher", higher],
        ["lower", lower],
      ]}
      value={attribute.better ?? ""}
      onChange={(end) => onChange(end || undefined)}
    />
  );
}

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Model } from "../../../lib/client/index.ts";
import { toWords } from "../text/names.ts";
import type { Attribute } from "../text/values.ts";
import { Input, Select } from "../ui/fields.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { hasOrder } from "./better-end.tsx";

const TYPES = { number: "Number", boolean: "Yes or no", category: "Category", tags: "Tags" };
const SHAPES = { "": "Curve", line: "Straight line" };
const BOOLEANS = { "": "None", true: "Yes", false: "No" };

/** An attribute as the form's fields hold it. */
type Texts = Record<
  "name" | "type" | "low" | "high" | "step" | "shape" | "unit" | "values" | "default" | "by",
  string
>;

function toTexts(attribute?: Attribute): Texts {
  const { name = "", type = "number", by = "" } = attribute ?? {};
  const { range, step, shape, unit = "" } = attribute?.type === "number" ? attribute : {};
  return {
    name,
    type,
    by,
    unit,
    low: String(range?.[0] ?? ""),
    high: String(range?.[1] ?? ""),
    step: String(step ?? ""),
    shape: shape === "line" ? shape : "",
    values: (attribute?.type === "category" && attribute.values?.join("\n")) || "",
    default: String(attribute?.default ?? ""),
  };
}

/** What the form does not show is kept from `before`. */
function toAttribute(texts: Texts, before?: Attribute): Attribute {
  const given = <T,>(text: string, read: (text: string) => T): T | undefined =>
    text.trim() === "" ? undefined : read(text);
  if (texts.type === "number" && (texts.low === "") !== (texts.high === ""))
    throw new Error("A range needs both its ends, or neither.");
  const own = {
    number: {
      range: given(texts.low, (low) => [Number(low), Number(texts.high)]),
      step: given(texts.step, Number),
      shape: given(texts.shape, String),
      unit: given(texts.unit, String),
      default: given(texts.default, Number),
    },
    boolean: { default: given(texts.default, (text) => text === "true") },
    category: {
      values: given(texts.values, (text) => text.split("\n").flatMap((line) => line.trim() || [])),
      default: given(texts.default, String),
    },
  }[texts.type];
  const attribute = { name: texts.name.trim(), type: texts.type, ...before, ...own } as Attribute;
  const order = hasOrder(attribute)
    ? { by: given(texts.by, String) }
    : { by: undefined, better: undefined };
  return { ...attribute, ...order };
}

interface Props {
  readonly model: Model;
  /** Without it, the form adds one. */
  readonly attribute?: Attribute;
  readonly onSave: (attribute: Attribute) => Promise<void>;
  readonly onClose: () => void;
}

export function AttributeForm({ model, attribute, onSave, onClose }: Props): VNode {
  const [texts, setTexts] = useState(toTexts(attribute));
  const field = (name: keyof Texts, label = toWords(name)) => ({
    label,
    value: texts[name],
    onChange: (text: string) => setTexts({ ...texts, [name]: text }),
  });
  const contexts = model.contexts?.map(({ name }) => [name, toWords(name)] as const) ?? [];
  const { type } = texts;
  return (
    <FormDialog
      title={attribute ? `Edit “${attribute.name}”` : "New attribute"}
      verb="Save"
      onSubmit={() => onSave(toAttribute(texts, attribute))}
      onClose={onClose}
    >
      {/* Items and answers hold their values by name and type, so those two stay. */}
      {!attribute && (
        <>
          <Input {...field("name")} isRequired />
          <Select
            {...field("type")}
            options={Object.entries(TYPES)}
            onChange={(to) => setTexts({ ...texts, type: to, default: "" })}
          />
        </>
      )}
      {type === "number" && (
        <>
          <Input {...field("low", "Range from")} isNumber />
          <Input {...field("high", "Range to")} isNumber />
          <Input {...field("step")} isNumber hint="Between the settings that Tune offers" />
          <Input {...field("unit")} hint="A label. Stored values stay as they are" />
          <Select {...field("shape")} options={Object.entries(SHAPES)} />
        </>
      )}
      {type === "category" && (
        <label class="lines">
          Values, one on each line. With none, it takes whatever items bring.
          <textarea
            rows={6}
            value={texts.values}
            onInput={({ currentTarget }) => setTexts({ ...texts, values: currentTarget.value })}
          />
        </label>
      )}
      {type === "boolean" && <Select {...field("default")} options={Object.entries(BOOLEANS)} />}
      {(type === "number" || type === "category") && (
        <Input
          {...field("default")}
          isNumber={type === "number"}
          hint="For items that leave it out"
        />
      )}
      {contexts.length > 0 && type !== "tags" && (
        <Select {...field("by", "Varies by")} options={[["", "Nothing"], ...contexts]} />
      )}
    </FormDialog>
  );
}

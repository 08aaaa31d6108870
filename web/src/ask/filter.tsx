// Conditions on the items that are asked about and ranked.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { QuestionRequest } from "../../../lib/client/index.ts";
import { toWords } from "../text/names.ts";
import { type Attribute, formatValue } from "../text/values.ts";
import { Chip, Input, Select } from "../ui/fields.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Icon } from "../ui/icon.tsx";

const TESTS = { lte: "at most", gte: "at least", in: "is", has: "has" };
type Test = keyof typeof TESTS;

const TESTS_OF: Record<Attribute["type"], Test[]> = {
  number: ["lte", "gte"],
  boolean: ["in"],
  category: ["in"],
  tags: ["has"],
};

export interface Condition {
  readonly name: string;
  readonly test: Test;
  readonly value: number | boolean | string;
}

/** Values of one category widen the filter, and tags narrow it. */
export function toWhere(conditions: readonly Condition[]): QuestionRequest["where"] {
  const where: Record<string, Record<string, unknown>> = Object.create(null);
  for (const { name, test, value } of conditions) {
    where[name] ??= {};
    const isList = test === "in" || test === "has";
    where[name][test] = isList ? [where[name][test] ?? [], value].flat() : value;
  }
  return conditions.length > 0 ? where : undefined;
}

function choicesOf(attribute: Attribute): [string, string][] | undefined {
  if (attribute.type === "boolean")
    return [true, false].map((value) => [String(value), formatValue(value, attribute)]);
  if (attribute.type === "category") return attribute.values?.map((each) => [each, toWords(each)]);
}

interface EditorProps {
  readonly attributes: readonly Attribute[];
  readonly onAdd: (condition: Condition) => void;
  readonly onClose: () => void;
}

function Editor({ attributes, onAdd, onClose }: EditorProps): VNode {
  const [draft, setDraft] = useState<{ name: string; test?: Test; text?: string }>(attributes[0]);
  const attribute = attributes.find(({ name }) => name === draft.name) ?? attributes[0];
  const { name, type } = attribute;
  const choices = choicesOf(attribute);
  const { test = TESTS_OF[type][0], text = choices?.[0][0] ?? "" } = draft;
  const value = type === "number" ? Number(text) : type === "boolean" ? text === "true" : text;
  const field = {
    label: "Value",
    value: text,
    onChange: (to: string) => setDraft({ ...draft, text: to }),
  };
  return (
    <FormDialog
      title="Only items where"
      verb="Add filter"
      onSubmit={() => onAdd({ name, test, value })}
      onClose={onClose}
    >
      <Select
        label="Attribute"
        options={attributes.map((each) => [each.name, toWords(each.name)])}
        value={name}
        onChange={(to) => setDraft({ name: to })}
      />
      <Select
        label="Test"
        options={TESTS_OF[type].map((each) => [each, TESTS[each]])}
        value={test}
        onChange={(to) => setDraft({ ...draft, test: to })}
      />
      {choices ? (
        <Select {...field} options={choices} />
      ) : (
        <Input {...field} isNumber={type === "number"} isRequired />
      )}
    </FormDialog>
  );
}

interface Props {
  readonly attributes: readonly Attribute[];
  readonly conditions: readonly Condition[];
  readonly onChange: (conditions: Condition[]) => void;
}

export function Filter({ attributes, conditions, onChange }: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  function add(added: Condition): void {
    const isReplaced = ({ name, test, value }: Condition): boolean =>
      name === added.name &&
      test === added.test &&
      (typeof value !== "string" || value === added.value);
    onChange([...conditions.filter((each) => !isReplaced(each)), added]);
  }
  return (
    <>
      <button type="button" class="button" onClick={() => setOpen(true)}>
        <Icon name="filter" /> Filter
      </button>
      {conditions.map((condition) => {
        const { name, test, value } = condition;
        const attribute = attributes.find((each) => each.name === name) as Attribute;
        const text = `${toWords(name)} ${TESTS[test]} ${formatValue(value, attribute)}`;
        const others = conditions.filter((each) => each !== condition);
        return <Chip key={text} text={text} onRemove={() => onChange(others)} />;
      })}
      {isOpen && <Editor attributes={attributes} onAdd={add} onClose={() => setOpen(false)} />}
    </>
  );
}

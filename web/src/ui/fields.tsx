import type { VNode } from "preact";
import { IconButton } from "./icon.tsx";

interface ChoiceProps<Id extends string> {
  readonly label: string;
  readonly value: Id;
  readonly onChange: (value: Id) => void;
}

interface SelectProps<Id extends string> extends ChoiceProps<Id> {
  readonly options: readonly (readonly [id: Id, text: string])[];
  /** Leaves the label to screen readers, where a column's header already shows it. */
  readonly isBare?: boolean;
}

export function Select<Id extends string>(props: SelectProps<Id>): VNode {
  const { label, options, value, onChange, isBare } = props;
  return (
    <label class="field">
      {!isBare && <span>{label}</span>}
      <select
        aria-label={label}
        value={value}
        onChange={({ currentTarget }) => onChange(currentTarget.value as Id)}
      >
        {options.map(([id, text]) => (
          <option key={id} value={id}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Reports on Enter or on leaving, since each change costs requests. */
export function TextField({
  label,
  value,
  onChange,
  list,
}: ChoiceProps<string> & { list?: string }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        key={value}
        defaultValue={value}
        list={list}
        maxLength={200}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        onChange={({ currentTarget }) => onChange(currentTarget.value.trim())}
      />
    </label>
  );
}

/** For the field whose `list` is this id. */
export function Suggestions({ id, values }: { id: string; values: readonly string[] }): VNode {
  return (
    <datalist id={id}>
      {[...new Set(values)].map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}

interface InputProps extends ChoiceProps<string> {
  readonly isNumber?: boolean;
  readonly isRequired?: boolean;
  readonly hint?: string;
}

/** Reports each keystroke. */
export function Input({ label, value, onChange, isNumber, isRequired, hint }: InputProps): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        {...(isNumber && ({ type: "number", step: "any" } as object))}
        value={value}
        required={isRequired}
        placeholder={hint}
        autocapitalize="off"
        autocomplete="off"
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
    </label>
  );
}

interface CheckProps {
  readonly label: string;
  readonly value: boolean;
  readonly onChange: (value: boolean) => void;
  readonly isBare?: boolean;
}

export function Check({ label, value, onChange, isBare }: CheckProps): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={() => onChange(!value)} />
      <span class={isBare ? "unseen" : undefined}>{label}</span>
    </label>
  );
}

export function Chip({ text, onRemove }: { text: string; onRemove: () => void }): VNode {
  return (
    <span class="chip accent">
      <span class="clip">{text}</span>
      <IconButton icon="close" label={`Remove: ${text}`} onClick={onRemove} />
    </span>
  );
}

export function Segments<Id extends string>(
  props: ChoiceProps<Id> & { options: Readonly<Record<Id, string>> },
): VNode {
  const { label, options, value, onChange } = props;
  return (
    <fieldset class="segments" aria-label={label}>
      {(Object.keys(options) as Id[]).map((id) => (
        <button key={id} type="button" aria-pressed={id === value} onClick={() => onChange(id)}>
          {options[id]}
        </button>
      ))}
    </fieldset>
  );
}

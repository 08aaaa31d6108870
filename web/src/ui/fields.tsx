import type { VNode } from "preact";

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
export function TextField({ label, value, onChange }: ChoiceProps<string>): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        key={value}
        defaultValue={value}
        maxLength={200}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        onChange={({ currentTarget }) => onChange(currentTarget.value.trim())}
      />
    </label>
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

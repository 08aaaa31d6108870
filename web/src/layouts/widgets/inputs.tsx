// The widgets that set a boolean, a number, a choice or a text.
import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { countOf, kindOf, labelOf, settingsOf } from "../tree.ts";
import { controlOf, setPlace, type WidgetProps } from "./state.ts";

export function Checkbox({ node, option }: WidgetProps): VNode {
  return (
    <input
      type="checkbox"
      class={kindOf(option)}
      aria-label={labelOf(node)}
      checked={controlOf(node).place.value === 1}
      onChange={({ currentTarget }) => setPlace(node, Number(currentTarget.checked))}
    />
  );
}

export function Radios({ node, option }: WidgetProps): VNode {
  const name = useId();
  return (
    <fieldset class={kindOf(option)} aria-label={labelOf(node)}>
      {settingsOf(node).map((setting, place) => (
        <label key={place}>
          <input
            type="radio"
            name={name}
            checked={controlOf(node).place.value === place}
            onChange={() => setPlace(node, place)}
          />
          {setting}
        </label>
      ))}
    </fieldset>
  );
}

export function Range({ node, option }: WidgetProps): VNode {
  const [place, top] = [controlOf(node).place.value, settingsOf(node).length - 1];
  return (
    <input
      type="range"
      class={kindOf(option)}
      aria-label={labelOf(node)}
      max={top}
      value={place}
      style={{ "--filled": `${(100 * place) / (top || 1)}%` }}
      onInput={({ currentTarget }) => setPlace(node, currentTarget.valueAsNumber)}
    />
  );
}

export function Menu({ node, option }: WidgetProps): VNode {
  const settings = node.children?.map(labelOf) ?? settingsOf(node);
  return (
    <select
      aria-label={labelOf(node)}
      size={kindOf(option) === "list" ? 3 : undefined}
      value={controlOf(node).place.value}
      onChange={({ currentTarget }) => setPlace(node, currentTarget.selectedIndex)}
    >
      {settings.map((setting, place) => (
        <option key={place} value={place}>
          {setting}
        </option>
      ))}
    </select>
  );
}

export function Spinner({ node }: WidgetProps): VNode {
  const [settings, place] = [settingsOf(node), controlOf(node).place.value];
  const step = (by: number, verb: string): VNode => (
    <button
      type="button"
      aria-label={`${verb} ${labelOf(node)}`}
      disabled={settings[place + by] === undefined}
      onClick={() => setPlace(node, place + by)}
    />
  );
  return (
    <span class="spinner">
      <output>{settings[place]}</output>
      {step(1, "Raise")}
      {step(-1, "Lower")}
    </span>
  );
}

export function Field({ node }: WidgetProps): VNode {
  const { place, text } = controlOf(node);
  if (Object(node.meta).type === "number") {
    const top = settingsOf(node).length - 1;
    const commit = (field: HTMLInputElement): void => {
      setPlace(node, Math.min(top, Math.max(0, Math.round(Number(field.value)) || 0)));
      field.value = String(place.value);
    };
    return (
      <input
        type="text"
        inputMode="numeric"
        aria-label={labelOf(node)}
        value={place.value}
        onChange={({ currentTarget }) => commit(currentTarget)}
      />
    );
  }
  const shared = {
    "aria-label": labelOf(node),
    value: text.value,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => {
      text.value = currentTarget.value;
    },
  };
  return countOf(node, "lines") > 1 ? <textarea {...shared} /> : <input type="text" {...shared} />;
}

import type { ComponentChildren, VNode } from "preact";
import type { InlineOption } from "../../../lib/client/index.ts";
import { toWords } from "../text/names.ts";
import { type Attribute, formatValue, leads, readValue } from "../text/values.ts";

interface CardProps {
  readonly name: string;
  readonly place: number;
  readonly picture?: string;
  readonly onChoose: () => void;
  readonly children: ComponentChildren;
}

/** The button stretches over the card, so all of it can be pressed and its facts can still be read. */
export function Card({ name, place, picture, onChoose, children }: CardProps): VNode {
  return (
    <article class="card">
      {picture && <img src={picture} alt="" />}
      <h3>{name}</h3>
      {children}
      <button
        type="button"
        class="button choose"
        aria-keyshortcuts={String(place + 1)}
        onClick={onChoose}
      >
        Choose <span class="unseen">{name}</span>
        <span aria-hidden="true" class="row">
          <kbd>{place + 1}</kbd>
        </span>
      </button>
    </article>
  );
}

/** With more attributes than this, those that the options share are only counted. */
const ROOM = 8;

interface FactsProps {
  readonly option: InlineOption;
  readonly options: InlineOption[];
  readonly attributes: readonly Attribute[];
  readonly differences: readonly string[];
}

export function Facts({ option, options, attributes, differences }: FactsProps): VNode {
  const differs = ({ name }: Attribute): boolean => differences.includes(name);
  const shown = attributes.length > ROOM ? attributes.filter(differs) : attributes;
  return (
    <>
      <dl class="facts">
        {shown.map((attribute) => (
          <div key={attribute.name} class={differs(attribute) ? "differs" : undefined}>
            <dt>{toWords(attribute.name)}</dt>
            <dd>
              {leads(option, options, attribute) && (
                <span class="lead" role="img" aria-label="Better:" />
              )}
              {formatValue(readValue(option, attribute), attribute)}
            </dd>
          </div>
        ))}
      </dl>
      {shown.length < attributes.length && (
        <p class="muted small">The same in {attributes.length - shown.length} more</p>
      )}
    </>
  );
}

import type { ComponentChildren, VNode } from "preact";
import type { InlineOption } from "../../../lib/client/index.ts";
import { nameOf, pictureOf, toWords } from "../text/names.ts";
import { type Attribute, formatValue, leads, readValue } from "../text/values.ts";
import { isReader, TextSample } from "../tune/sample.tsx";
import { Picture } from "../ui/picture.tsx";

interface CardProps {
  readonly name: string;
  readonly place: number;
  readonly onChoose: () => void;
  readonly children: ComponentChildren;
}

/** The button stretches over the card, so all of it can be pressed and its facts can still be read. */
export function Card({ name, place, onChoose, children }: CardProps): VNode {
  return (
    <article class="card">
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

interface FaceProps {
  readonly option: InlineOption;
  /** All that are shown together. */
  readonly options: InlineOption[];
  readonly attributes: readonly Attribute[];
  /** Without it, every attribute is listed. */
  readonly differences?: readonly string[];
}

function Facts({ option, options, attributes, differences }: FaceProps): VNode {
  const differs = ({ name }: Attribute): boolean => differences?.includes(name) ?? false;
  const shown = differences && attributes.length > ROOM ? attributes.filter(differs) : attributes;
  return (
    <>
      <dl class={differences ? "facts" : "facts plain"} style={{ "--rows": shown.length }}>
        {shown.map((attribute) => (
          <div key={attribute.name} class={differs(attribute) ? "differs" : undefined}>
            <dt>{toWords(attribute.name)}</dt>
            <dd>
              {differences && leads(option, options, attribute) && (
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

export function titleOf(option: InlineOption, options: InlineOption[]): string {
  if (option.id !== undefined) return nameOf(option);
  return options.length > 1 ? `Option ${options.indexOf(option) + 1}` : "This option";
}

/** All of a card but its buttons. */
export function OptionFace(props: FaceProps): VNode {
  const { option, options, attributes } = props;
  if (option.id === undefined && isReader(attributes)) return <TextSample values={option.values} />;
  return (
    <>
      {options.some(({ meta }) => pictureOf(meta)) && <Picture source={pictureOf(option.meta)} />}
      <h3>{titleOf(option, options)}</h3>
      <Facts {...props} />
    </>
  );
}

import type { ComponentChildren, VNode } from "preact";

interface Props {
  readonly title: string;
  readonly note?: ComponentChildren;
  readonly tools?: ComponentChildren;
  readonly children?: ComponentChildren;
}

export function Panel({ title, note, tools, children }: Props): VNode {
  return (
    <section class="panel" aria-label={title}>
      <div class="bar">
        <div>
          <h2>{title}</h2>
          {note && <p class="muted">{note}</p>}
        </div>
        {tools}
      </div>
      {children}
    </section>
  );
}

export function Heading({ title, note, tools }: Props): VNode {
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        <p class="muted">{note}</p>
      </div>
      {tools && <div class="row">{tools}</div>}
    </div>
  );
}

import type { VNode } from "preact";

/** A few large numbers, by name. */
export function Figures({ figures }: { figures: Readonly<Record<string, string>> }): VNode {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

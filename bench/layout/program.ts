// A rendering as an integer program. It shares nothing with the search but the options' scores.
import type { Size } from "../../lib/layout/definition.ts";
import { scoreOptions } from "../../lib/layout/layout.ts";
import { sum } from "../../lib/math/vector.ts";
import type { Case } from "./cases.ts";

type Terms = [variable: string, coefficient: number][];

/** A node's width or height, and the bounds that keep each big M as small as it can be. */
interface Length {
  readonly terms: Terms;
  readonly least: number;
  readonly most: number;
}

function toText(terms: Terms): string {
  const totals = new Map<string, number>();
  for (const [name, each] of terms) totals.set(name, (totals.get(name) ?? 0) + each);
  return [...totals]
    .map(([name, each]) => `${each < 0 ? "-" : "+"} ${Math.abs(each)} ${name}`)
    .join("\n");
}

/**
 * In LP format. A group's members share their binaries, a leaf needs no other variable, and a
 * container has one for its content's width and one for its height.
 */
export function integerProgram({ layout, weights }: Case, screen: Size): string {
  const scores = scoreOptions(layout, weights);
  const rows: string[] = [];
  const objective: Terms = [];
  const offered = layout.nodes.map((): [variable: string, option: number][] => []);
  layout.decisions.forEach(({ members, alternatives }, decision) => {
    const variables = alternatives.map((options, alternative): Terms[number] => {
      const variable = `x${decision}_${alternative}`;
      objective.push([variable, sum(options.map((option) => scores[option]))]);
      for (const [place, member] of members.entries())
        offered[member].push([variable, options[place]]);
      return [variable, 1];
    });
    rows.push(`${toText(variables)} = 1`);
  });

  const measure = (node: number, side: keyof Size): Length => {
    const own = offered[node].map(([name, option]): Terms[number] => [
      name,
      layout.options[option][side],
    ]);
    const least = Math.min(...own.map(([, length]) => length));
    const most = Math.max(...own.map(([, length]) => length));
    const inner = layout.children[node].map((child) => measure(child, side));
    if (inner.length === 0) return { terms: own, least, most: Math.min(most, screen[side]) };
    const content = `${side}${node}`;
    const adding = side === "width" ? "row" : "column";
    const ifAdding = (coefficient: number): Terms =>
      offered[node].flatMap(
        ([name, option]): Terms =>
          layout.options[option].arrange === adding ? [[name, coefficient]] : [],
      );
    const [leasts, mosts] = [inner.map((each) => each.least), inner.map((each) => each.most)];
    // The content always holds each child. The siblings' least lengths tighten the relaxation.
    for (const child of inner) {
      rows.push(
        `${toText([...child.terms, ...ifAdding(sum(leasts) - child.least), [content, -1]])} <= 0`,
      );
    }
    const bigM = sum(mosts) - Math.max(...mosts);
    const all = inner.flatMap(({ terms }) => terms);
    rows.push(`${toText([...all, ...ifAdding(bigM), [content, -1]])} <= ${bigM}`);
    return {
      terms: [...own, [content, 1]],
      least: least + Math.max(...leasts),
      most: Math.min(most + sum(mosts), screen[side]),
    };
  };
  for (const side of ["width", "height"] as const) {
    const { terms } = measure(0, side);
    rows.push(`${toText(terms)} <= ${screen[side]}`);
  }

  const named = rows.map((row, index) => `row${index}: ${row}`).join("\n");
  const binaries = objective.map(([name]) => name).join("\n");
  return `Maximize\nscore: ${toText(objective)}\nSubject To\n${named}\nBinary\n${binaries}\nEnd`;
}

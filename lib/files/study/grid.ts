// Headers that repeat for each option: `price_1`, `bus.fare`, `Left`.
import { type Column, wordsOf } from "../table/names.ts";

export interface Grid {
  /** Of the options, in the order of their columns. */
  readonly labels: readonly string[];
  /** For each thing that is said of the options, its column for each label. */
  readonly stems: ReadonlyMap<string, ReadonlyMap<string, Column>>;
}

const FILLER = /\b(?:alt|alternative|option|opt|concept|profile|item|product) (?=(?:\d+|[a-z])\b)/;
const PLACE = /^(?:choice )?(?:\d+|[a-j]|left|right|first|second|winner|loser)$/;

/** Whether a label only says where an option stood, as `2` or `Option B` does and `bus` does not. */
export function isPlace(label: string): boolean {
  return PLACE.test(wordsOf(label).replace(FILLER, ""));
}

/** A header's words as an option's label and a stem. */
type Split = (words: string) => [label: string, stem: string] | undefined;

function atEnd(end: 0 | -1): Split {
  return (header) => {
    const words = header.replace(FILLER, "").split(" ");
    const [label] = words.splice(end, 1);
    return words.length > 0 || PLACE.test(label) ? [label, words.join(" ")] : undefined;
  };
}

/** Labels that are known are found even in `pboat` or `red bus fare`. */
function around(labels: readonly string[]): Split {
  const longestFirst = labels.toSorted((a, b) => b.length - a.length);
  return (header) => {
    const words = header.replace(FILLER, "");
    const label = longestFirst.find((each) => words.endsWith(each) || words.startsWith(each));
    if (!label) return undefined;
    const stem = words.endsWith(label) ? words.slice(0, -label.length) : words.slice(label.length);
    return [label, stem.trim()];
  };
}

/** The ways to read the headers as a grid, given what may be labels. */
export function findGrids(columns: readonly Column[], known: readonly string[]): Grid[] {
  const splits = [atEnd(-1), atEnd(0), around(known.filter((label) => label && !isPlace(label)))];
  return splits.map((split) => toGrid(columns, split)).filter(({ labels }) => labels.length > 1);
}

function toGrid(columns: readonly Column[], split: Split): Grid {
  const all = new Map<string, Map<string, Column>>();
  for (const column of columns) {
    const [label, stem = ""] = split(column.words) ?? [];
    if (label) all.set(stem, (all.get(stem) ?? new Map()).set(label, column));
  }
  // The labels that most columns share are the options. "Household size" only looks like one.
  const groups = [...all.values()].filter(({ size }) => size > 1);
  const used = groups.flatMap((own) => [...own.keys()]);
  const uses = (own: Map<string, Column>): number => used.filter((each) => own.has(each)).length;
  const counts = groups.map(uses);
  const labels = [...(groups[counts.indexOf(Math.max(...counts))]?.keys() ?? [])];
  const stems = [...all].filter(([, own]) => labels.filter((each) => own.has(each)).length > 1);
  // Where the stems disagree on the order, most of them decide.
  const votes = (a: string, b: string): number =>
    stems.reduce(
      (sum, [, own]) =>
        sum + (Math.sign(Number(own.get(a)?.index) - Number(own.get(b)?.index)) || 0),
      0,
    );
  return { labels: labels.sort(votes), stems: new Map(stems) };
}

/** The stem whose cells are items' ids. */
export function itemStem({ stems }: Grid): string | undefined {
  return ["", "id", "name"].find((stem) => stems.has(stem));
}

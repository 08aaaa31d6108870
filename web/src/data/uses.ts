// The import's options that name columns, as what each column is used for.
import type { Kind, Options } from "./plan.ts";

/** Each of these lists any number of columns. */
const LISTS = {
  numbers: "Number",
  categories: "Category",
  tags: "Tags",
  meta: "Show only",
  ignore: "Leave out",
};

/** Each of these names one. */
export const ROLES: Record<Kind, Record<string, string>> = {
  catalog: { id: "Id", name: "Name", picture: "Picture", link: "Link" },
  study: {
    respondent: "Respondent",
    task: "Task",
    option: "Option",
    item: "Item",
    chosen: "Chosen",
    worst: "Worst",
    rank: "Rank",
    rating: "Rating",
    available: "Available",
    none: "None of these",
  },
};

/** A model that exists has settled its attributes' types. */
export function usesOf(kind: Kind, isNew: boolean): [option: string, label: string][] {
  const { meta, ignore, ...types } = LISTS;
  return Object.entries({
    ...(isNew && types),
    ...ROLES[kind],
    ...(kind === "catalog" && { meta }),
    ignore,
  });
}

interface Stated {
  readonly header: string;
  readonly use: string;
  readonly label: string;
}

export function statedUses(kind: Kind, options: Options): Stated[] {
  return Object.entries({ ...LISTS, ...ROLES[kind] }).flatMap(([use, label]) =>
    [options[use] ?? []].flat().map((header) => ({ header, use, label })),
  );
}

/** With no `use`, the column's is detected again. */
export function withUse(kind: Kind, options: Options, header: string, use = ""): Options {
  const changed = { ...options };
  const others = (list: string): string[] =>
    [changed[list] ?? []].flat().filter((each) => each !== header);
  for (const stated of statedUses(kind, options))
    if (stated.header === header)
      changed[stated.use] = stated.use in LISTS ? others(stated.use) : undefined;
  if (use) changed[use] = use in LISTS ? [...others(use), header] : header;
  return changed;
}

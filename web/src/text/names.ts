// What to call things. All of it is the user's own text, and only ever becomes a text node.

/** A text field of some `meta`, which may be any JSON. */
export function metaText(meta: unknown, ...fields: string[]): string | undefined {
  const entries = Object.entries(meta ?? {});
  for (const field of fields) {
    const [, value] = entries.find(([name]) => name.toLowerCase() === field) ?? [];
    if (typeof value === "string" && value !== "") return value;
  }
  return undefined;
}

const MADE_ID = /^[\da-f]{16}(-\d+)?$/;
const ADDRESSES = ["picture", "image", "link"];

export function nameOf({ id, meta }: { id?: string | null; meta?: unknown }): string {
  const named = metaText(meta, "name", "title", "label");
  if (!id || !MADE_ID.test(id)) return named ?? id ?? "Unnamed option";
  // A file with no id column gets hashes, and any other column that it shows says more.
  const other = Object.keys(meta ?? {}).filter((key) => !ADDRESSES.includes(key));
  return named ?? metaText(meta, ...other.slice(0, 1)) ?? `Item ${id.slice(0, 6)}${id.slice(16)}`;
}

/** One that the item holds itself, or that is served over HTTPS. */
export function pictureOf(meta: unknown): string | undefined {
  const picture = metaText(meta, "picture", "image");
  return /^(data:image\/|https:\/\/)/i.test(picture ?? "") ? picture : undefined;
}

/** `minutesLate` and `small-radio` become words. Anything that is not an identifier stays as it is. */
export function toWords(name: string): string {
  if (!/^[a-z]{2}[a-zA-Z_ -]*$/.test(name)) return name;
  const spaced = name
    .replace(/([a-z])([A-Z])(?=[a-z])/g, (_, last, first) => `${last} ${first.toLowerCase()}`)
    .replace(/[_-]/g, " ");
  return spaced[0].toUpperCase() + spaced.slice(1);
}

// Finding items by their words. The API lists items only by id, so pages are read until enough match.
import type { Item } from "../../../lib/client/index.ts";
import { MODEL, PAGE } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { nameOf } from "../text/names.ts";

/** Lower case, and without accents. */
function fold(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

export class ItemSearch {
  readonly #model: string;
  #read: { item: Item; text: string }[] = [];
  #cursor: string | null = "";

  constructor(model: string) {
    this.#model = model;
  }

  /** The first `count` items that hold every word. It gives up once `isWanted` is false. */
  async find(words: string, count: number, isWanted: () => boolean): Promise<Item[]> {
    const parts = fold(words).split(/\s+/);
    const found: Item[] = [];
    for (let at = 0; found.length < count; at++) {
      while (at === this.#read.length && this.#cursor !== null && isWanted())
        await this.#readPage(words ? PAGE : Math.min(PAGE, count));
      if (at >= this.#read.length) break;
      const { item, text } = this.#read[at];
      if (parts.every((part) => text.includes(part))) found.push(item);
    }
    return found;
  }

  forget(ids: readonly string[]): void {
    this.#read = this.#read.filter(({ item }) => !ids.includes(item.id));
  }

  async #readPage(limit: number): Promise<void> {
    const query = { limit, cursor: this.#cursor ?? "" };
    const page = await call(`GET ${MODEL}/items`, { path: { model: this.#model }, query });
    for (const item of page.items) {
      const labels = Object.values(item.values ?? {}).filter((value) => typeof value !== "boolean");
      this.#read.push({ item, text: fold([item.id, nameOf(item), ...labels].join(" ")) });
    }
    this.#cursor = page.next;
  }
}

import type { LayoutDefinition } from "../lib/layout/definition.ts";
import type { ModelDefinition } from "../lib/model/definition.ts";
import type { Item } from "../lib/model/items.ts";
import { content } from "./content.ts";
import { flats } from "./flats.ts";
import { notifications } from "./notifications.ts";
import { phones } from "./phones.ts";
import { reader } from "./reader.ts";
import { supple } from "./supple/index.ts";

export interface Example {
  readonly model: ModelDefinition;
  readonly items: Item[];
  readonly layouts?: Record<string, LayoutDefinition>;
}

/** `npm start` loads each of these as a model, under its key. */
export const EXAMPLES: Record<string, Example> = {
  phones,
  flats,
  notifications,
  content,
  reader,
  "supple-pointer": supple("pointer"),
  "supple-touch": supple("touch"),
};

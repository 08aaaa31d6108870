import { readFileSync } from "node:fs";
import { readCatalog } from "../../lib/files/index.ts";

export const fixture = (name, folder = "catalogs") =>
  readFileSync(new URL(`../fixtures/${folder}/${name}.csv`, import.meta.url));

export const read = (text, options?, model?) => readCatalog(Buffer.from(text), options, model);

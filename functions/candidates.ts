import { z } from "@hono/zod-openapi";
import { Catalog } from "../lib/model/catalog.ts";
import type { Option } from "../lib/model/items.ts";
import { type Candidates, checkOptions, selectCandidates } from "../lib/model/options.ts";
import { loadCatalog } from "../lib/store/catalog/load.ts";
import type { ModelScope } from "../lib/store/scope.ts";

export const unknownSchema = z
  .array(z.string())
  .optional()
  .describe("Where the request listed items: the ids that the catalog does not have.");

/** The options that a request names, or the whole catalog. */
export async function loadCandidates(
  scope: ModelScope,
  options: readonly Option[] | undefined,
): Promise<Candidates> {
  if (!options) return { catalog: await loadCatalog(scope) };
  checkOptions(scope.stored.model, options, ["items"]);
  const namesItems = options.some((option) => typeof option === "string");
  const source = namesItems ? await loadCatalog(scope) : new Catalog(scope.stored.model, 0);
  return selectCandidates(source, options);
}

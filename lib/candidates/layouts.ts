import type { Choices } from "../layout/definition.ts";
import type { Layout } from "../layout/layout.ts";
import { Catalog } from "../model/catalog.ts";
import type { Model } from "../model/model.ts";
import { allOf, type Candidates } from "./select.ts";

/** Per node, the options that its group leaves it. Nodes that offer the same share one catalog. */
const nodeCatalogs = new WeakMap<Layout, Catalog[]>();

function catalogsOf(model: Model, layout: Layout): Catalog[] {
  const byContent = new Map<string, Catalog>();
  return layout.nodes.map((_, node) => {
    const { members, alternatives } = layout.decisions[layout.decisionOf[node]];
    const member = members.indexOf(node);
    const options = alternatives.map((each) => layout.options[each[member]]);
    const content = JSON.stringify(options);
    const catalog = byContent.get(content) ?? Catalog.of(model.definition.attributes, options);
    byContent.set(content, catalog);
    return catalog;
  });
}

/** ARNAULD's constituents: the layout's nodes, less those that repeat another and its present choice. */
export function layoutConstituents(
  model: Model,
  id: string,
  layout: Layout,
  choices?: Choices,
): Candidates[] {
  const catalogs = nodeCatalogs.get(layout) ?? catalogsOf(model, layout);
  nodeCatalogs.set(layout, catalogs);
  const seen = new Map(catalogs.map((catalog) => [catalog, new Set<number | undefined>()]));
  return layout.nodes.flatMap(({ id: node }, index) => {
    const catalog = catalogs[index];
    const incumbent = choices && catalog.rowOf(choices[node]);
    if (seen.get(catalog)?.has(incumbent)) return [];
    seen.get(catalog)?.add(incumbent);
    return { ...allOf(catalog), incumbent, place: { layout: id, node } };
  });
}

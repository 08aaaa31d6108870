import type { Layout } from "../../../lib/client/index.ts";
import { type Query, useQuery } from "../api/query.ts";
import { MODEL } from "../api/routes.ts";
import { call } from "../api/session.ts";

export function useLayout(model: string, layout: string): Query<Layout> {
  return useQuery(
    () => call(`GET ${MODEL}/layouts/{layout}`, { path: { model, layout } }),
    [model, layout],
  );
}

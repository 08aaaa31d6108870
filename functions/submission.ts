// A request's answers, on their way into the log.

import type { Submission } from "../lib/ingest/identify.ts";
import { resolveAnswers, type Sent } from "../lib/ingest/resolve.ts";
import type { Answer } from "../lib/model/answers.ts";
import { checkOptions } from "../lib/model/options.ts";
import { Problem } from "../lib/problem.ts";
import { loadLayouts } from "../lib/store/catalog/layouts.ts";
import { loadCatalog } from "../lib/store/catalog/load.ts";
import type { Scope } from "../lib/store/scope.ts";
import { findStoredIds } from "../lib/store/users/log.ts";
import { readSnapshot } from "../lib/store/users/snapshot.ts";
import { loadCandidates } from "./candidates.ts";
import { checkAnswers, checkRanking, SHORT_RANKING } from "./http/sizes.ts";

/** Before anything is stored, so it takes in the ranking that a move with a list gets back. */
async function checkSizes(scope: Scope, sent: readonly Sent[]): Promise<void> {
  const { stored } = scope;
  if (sent.length === 0) return;
  checkAnswers(
    stored.definition,
    sent.map(({ input }) => input),
  );
  const { input, path } = sent[sent.length - 1];
  if (!("items" in input && input.items)) return;
  if (input.items.length <= SHORT_RANKING) return;
  checkOptions(stored.model, input.items, [...path, "items"]);
  checkRanking(stored, (await loadCandidates(scope, input.items)).catalog, {});
}

/** The answers that the log lacks. A retry must succeed even if its items have gone since. */
export async function resolveNew(
  scope: Scope,
  { sent, fingerprints }: Submission,
): Promise<Answer[]> {
  const catalog = await loadCatalog(scope);
  const layouts = await loadLayouts(
    scope,
    sent.flatMap(({ input }) => ("layout" in input ? input.layout : [])),
  );
  await checkSizes(scope, sent);
  const findNew = async (): Promise<Sent[]> => {
    const stored = await findStoredIds(scope, fingerprints);
    return sent.filter(({ input }) => !stored.has(input.id));
  };
  const hasMove = sent.some(({ input }) => input.type === "slider");
  // A move starts from what the answers before it leave, so those that are stored must not count twice.
  const [user, fresh] = await Promise.all([
    hasMove ? readSnapshot(scope, "history") : undefined,
    hasMove && sent.length > 1 ? findNew() : sent,
  ]);
  const { model = catalog.model, history = [], fit } = user ?? {};
  const setting = { catalog, layouts, model, history, fit };
  try {
    return resolveAnswers(setting, fresh);
  } catch (error) {
    if (!scope.isFresh || !(error instanceof Problem)) throw error;
    return resolveAnswers(setting, await findNew());
  }
}

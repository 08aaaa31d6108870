import { readConstituents } from "../lib/ask/constituents.ts";
import type { QuestionInput } from "../lib/stages/requests.ts";
import { itemsSubject, layoutsSubject, type Subject, subjectKind } from "../lib/stages/subject.ts";
import { loadDefaultLayouts, loadLayouts } from "../lib/store/catalog/layouts.ts";
import type { Scope } from "../lib/store/scope.ts";
import { loadCandidates } from "./candidates.ts";
import { checkConstituents } from "./http/sizes.ts";

export async function loadSubject(scope: Scope, request: QuestionInput = {}): Promise<Subject> {
  const { model, itemCount, layoutIds } = scope.stored;
  const { items, layouts, constituents } = request;
  const kind = subjectKind(request, itemCount, layoutIds.length);
  if (constituents) {
    checkConstituents(model.definition, constituents);
    return { constituents: readConstituents(model, constituents) };
  }
  if (kind === "items") return itemsSubject(await loadCandidates(scope, items));
  const found = await (layouts ? loadLayouts(scope, layouts) : loadDefaultLayouts(scope));
  return layoutsSubject(model, found, layouts);
}

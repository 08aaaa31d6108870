import { resolveOverride } from "../layout/critique.ts";
import type { Layout } from "../layout/layout.ts";
import type { Fit } from "../learn/solve.ts";
import { fitUser } from "../learn/user.ts";
import { LIMITS } from "../limits.ts";
import type { Answer } from "../model/answers.ts";
import type { Catalog } from "../model/catalog.ts";
import { checkContext } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import { checkOptions } from "../model/options.ts";
import { type Path, Problem } from "../problem.ts";
import { currentSliders, resolveMove } from "../sliders/moves.ts";
import { resolveComparison } from "./comparison.ts";
import type { AnswerInput } from "./input.ts";

export interface Sent {
  readonly input: AnswerInput;
  readonly path: Path;
}

/** What answers are read against. Only slider moves need the user's own prior and history. */
export interface Setting {
  readonly catalog: Catalog;
  readonly layouts: ReadonlyMap<string, Layout>;
  readonly model: Model;
  readonly history: readonly Answer[];
  /** Of that history, if it is at hand. */
  readonly fit?: Fit;
}

/** A run of moves over the same items takes one solve and one matrix. Each new run takes more. */
function checkRuns(sent: readonly Sent[]): void {
  const keys = sent.map(({ input }) =>
    input.type === "slider"
      ? JSON.stringify([input.items, input.method, input.context])
      : undefined,
  );
  const runs = keys.filter((key, index) => key !== undefined && key !== keys[index - 1]).length;
  if (runs <= LIMITS.sliderRuns) return;
  const detail = `These answers hold ${runs} separate runs of slider moves. Send at most ${LIMITS.sliderRuns} runs at a time.`;
  throw new Problem("too-large", detail);
}

/** Checks answers, and makes each self-contained. A move starts from what those before it leave. */
export function resolveAnswers(
  { catalog, layouts, model, history: before, fit }: Setting,
  sent: readonly Sent[],
): Answer[] {
  checkRuns(sent);
  const answers: Answer[] = [];
  for (const { input, path } of sent) {
    checkContext(model.contexts, input.context, [...path, "context"]);
    if ("items" in input) checkOptions(model, input.items ?? [], [...path, "items"]);
    if (input.type === "slider-reset") answers.push({ id: input.id, type: input.type });
    else if (input.type === "slider") {
      const history = [...before, ...answers].slice(-LIMITS.historyAnswers);
      const known = answers.length === 0 ? fit : undefined;
      const sliders = currentSliders(
        model,
        history,
        () => (known ?? fitUser(model, history)).weights,
      );
      answers.push(resolveMove(catalog, sliders, history, input, path));
    } else if ("layout" in input) answers.push(resolveOverride(model, layouts, input, path));
    else answers.push(resolveComparison(catalog, input, path));
  }
  return answers;
}

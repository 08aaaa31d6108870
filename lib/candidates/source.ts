// What questions and confidence are about: items, layouts, an app's own constituents, or ranges.
import type { z } from "zod";
import { type Layout, noLayout } from "../layout/layout.ts";
import type { Fit } from "../learn/solve.ts";
import { seededRandom } from "../math/random.ts";
import type { Context } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import type { OptionContents } from "../model/options.ts";
import { type Path, Problem } from "../problem.ts";
import { drawWeights } from "../rank/draws.ts";
import { SHORTLIST } from "../rank/shortlist.ts";
import { TUNING } from "../tuning.ts";
import { type constituentsSchema, readConstituents } from "./constituents.ts";
import { layoutConstituents } from "./layouts.ts";
import { Settings } from "./ranges.ts";
import { type Candidates, conditionsOf, type Selection, selectCandidates } from "./select.ts";

/** A model, with the population as its prior, and its items and layouts. */
export interface Contents extends OptionContents {
  /** At least those that the request names and, for a model with no catalog, the default ones. */
  readonly layouts: ReadonlyMap<string, Layout>;
  /** The first few, which questions are about by default. */
  readonly defaultLayouts: readonly string[];
  /** Told of the bytes that a layout's search is about to take, so that caches can give way. */
  readonly makeRoom?: (bytes: number) => void;
}

interface SourceRequest extends Selection {
  readonly layouts?: readonly string[];
  readonly constituents?: z.infer<typeof constituentsSchema>;
}

export interface Source extends Pick<Contents, "makeRoom"> {
  /**
   * The app will use one option of each set. Only those made from ranges depend on the arguments.
   * For a question, `attempt` counts the sets so far that had nothing left to ask.
   */
  sets(fit: Fit, context: Context | undefined, attempt?: number): readonly Candidates[];
  readonly layouts?: ReadonlyMap<string, Layout>;
  /** Set where options are made from ranges. */
  readonly settings?: Settings;
  /** False for options that only stand in, since some attribute has no range to make them from. */
  readonly canOffer: boolean;
  readonly unknown?: string[];
}

/** The most in which a question's setting leaves the best. More would take longer, and teach no more. */
const DIALS_MOVED = 3;

const SOURCE_FIELDS = ["items", "layouts", "constituents"] as const;
const FILTER_FIELDS = ["where", "near", "exclude", "unseen"] as const;

/** Whether the request is about anything but the model's default source. */
export function narrows(request: SourceRequest): boolean {
  return [...SOURCE_FIELDS, ...FILTER_FIELDS].some((name) => request[name]);
}

/** A model with a catalog is about that, and so needs no layouts loaded. */
export function usesLayouts(items: number, layouts: number): boolean {
  return items < 2 && layouts > 0;
}

function rangesSource(model: Model, request: Selection, path: Path): Source {
  const settings = new Settings(model, conditionsOf(model, request, path, true), path);
  const { encodings } = model;
  return {
    settings,
    canOffer: encodings.length > 0 && encodings.every(({ isScaled }) => isScaled),
    sets: ({ weights, belief }, context, attempt) => {
      const random = seededRandom(`${belief.covariance[0].toPrecision(4)} ${attempt}`);
      // Confidence makes the same draws, so each of them meets its own best setting. A question
      // stays nearer, where a lopsided taste and the other dials mislead it less.
      const reach = attempt === undefined ? 1 : TUNING.dialReach * (1 + attempt);
      const tastes = [weights, ...drawWeights(belief, SHORTLIST, reach)];
      const moved = attempt === undefined ? undefined : DIALS_MOVED;
      return [settings.candidates(tastes, { size: SHORTLIST, moved }, context, random)];
    },
  };
}

/** By default the catalog or, for a model that has none, its layouts or else its ranges. */
export function sourceOf(
  contents: Contents,
  request: SourceRequest,
  seen: () => readonly string[],
  path: Path = [],
): Source {
  const { model, catalog, defaultLayouts } = contents;
  const [named, second] = SOURCE_FIELDS.filter((name) => request[name]);
  const kind = named ?? (usesLayouts(catalog.size, defaultLayouts.length) ? "layouts" : "items");
  const stray =
    second ?? (kind === "items" ? undefined : FILTER_FIELDS.find((name) => request[name]));
  if (stray)
    throw new Problem("invalid", `cannot go with ${kind}; send one of them`, [...path, stray]);
  if (request.constituents) {
    const sets = readConstituents(model, request.constituents);
    return { sets: () => sets, canOffer: true };
  }
  if (kind === "layouts") {
    const layouts = new Map(
      (request.layouts ?? defaultLayouts).map((id) => {
        const layout = contents.layouts.get(id);
        if (!layout) throw noLayout(id);
        return [id, layout];
      }),
    );
    const sets = [...layouts].flatMap(([id, layout]) => layoutConstituents(model, id, layout));
    return { sets: () => sets, layouts, makeRoom: contents.makeRoom, canOffer: true };
  }
  if (!named && catalog.size === 0) return rangesSource(model, request, path);
  const candidates = selectCandidates(contents, request, seen, path);
  return { sets: () => [candidates], unknown: candidates.unknown, canOffer: true };
}

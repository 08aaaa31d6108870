import { z } from "zod";
import { type Candidates, candidateFields, selectCandidates } from "../candidates/select.ts";
import { type Contents, sourceOf } from "../candidates/source.ts";
import { type Fit, solve } from "../learn/solve.ts";
import { sum } from "../math/vector.ts";
import type { Catalog } from "../model/catalog.ts";
import { checkContext, contextSchema } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import { valuesSchema } from "../model/values.ts";
import { Problem, quoteList } from "../problem.ts";
import { pickChances } from "../rank/chances.ts";
import { diversePlaces } from "../rank/diversity.ts";
import { bestPlaces, explainScores, type Shares, scoreCandidates } from "../rank/scores.ts";
import { unknownSchema } from "./question.ts";
import { withRole } from "./roles.ts";
import { thresholdOf, thresholdSchema } from "./state.ts";
import { type FittedUser, seenBy } from "./user.ts";

export const bestRequest = z.strictObject({
  ...candidateFields,
  context: contextSchema,
  personal: z.boolean().optional().describe("False goes by what a newcomer would like."),
});

export const rankRequest = bestRequest.extend({
  limit: z.int().min(1).optional().describe("Without it, every candidate is returned."),
  offset: z.int().min(0).optional().describe("How many of the first items to pass over."),
  diversity: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe("From 0, by score alone, to 1, by variety."),
  explain: z.boolean().optional(),
  values: z.boolean().optional().describe("Adds each item's values."),
  noneOffered: z.boolean().optional().describe("Lets the user pick nothing, in the probabilities."),
});

const sharesSchema = z.record(z.string(), z.number()).optional();
const meta = withRole("display", z.unknown().optional());
const index = withRole("name", z.int().optional().describe("Its place in the request's `items`."));

export const rankedSchema = z
  .object({
    id: z.string().nullable(),
    index,
    score: z
      .number()
      .describe("The sum of its attributes' shares and its appeal. Higher is better."),
    probability: withRole(
      "display",
      z.number().describe("That the user would pick it out of all the candidates."),
    ),
    meta,
    values: withRole("verbatim", valuesSchema.optional()),
    explain: sharesSchema.describe("Each attribute's share of the score, and the item's `appeal`."),
    standsOut: z
      .array(z.string())
      .optional()
      .describe("With `explain`: where it most outscores the other items that are shown."),
    missing: z.array(z.string()).optional().describe("Attributes that it has no value for."),
  })
  .meta({ id: "RankedItem" });

export const rankingSchema = z
  .object({
    items: z.array(rankedSchema),
    average: sharesSchema.describe("With `explain`: the mean shares over all the candidates."),
    threshold: thresholdSchema,
    none: z.number().optional().describe("With `noneOffered`: the probability of picking nothing."),
    unknown: unknownSchema,
  })
  .meta({ id: "Ranking" });

export const bestSchema = z
  .object({
    id: z.string().optional().describe("Where it is an item."),
    index,
    values: withRole("verbatim", valuesSchema.describe("The best setting so far.")),
    meta,
    unknown: unknownSchema,
  })
  .meta({ id: "Best" });

type RankInput = z.infer<typeof rankRequest>;
type Ranking = z.infer<typeof rankingSchema>;

/** It may refuse a reply of these rows. */
type SizeCheck = (catalog: Catalog, rows: Int32Array) => void;

const MOST_REASONS = 3;
/** Less of a lead than this share of a score is rounding. */
const ROUNDING = 1e-9;

/** Where each shown item leads the others that are shown or, shown alone, the average candidate. */
function reasonsOf(parts: readonly Shares[]): (at: number) => string[] {
  const means = parts.map(({ shares, average }) =>
    shares.length > 1 ? sum(shares) / shares.length : average,
  );
  return (at) =>
    parts
      .map(({ name, shares }, part) => ({
        name,
        lead: shares[at] - means[part] - ROUNDING * Math.abs(means[part]),
      }))
      .filter(({ lead }) => lead > 0)
      .sort((left, right) => right.lead - left.lead)
      .slice(0, MOST_REASONS)
      .map(({ name }) => name);
}

export function rankCandidates(
  model: Model,
  candidates: Candidates,
  fit: Fit,
  request: RankInput,
  checkSize?: SizeCheck,
): Ranking {
  const { catalog, rows, indexes, unknown } = candidates;
  const { limit = rows.length, offset = 0, diversity, context, noneOffered = false } = request;
  checkContext(model.contexts, context, ["context"]);
  const scores = scoreCandidates(model, candidates, fit, context);
  const chances = pickChances(model, candidates, scores, fit, context, noneOffered);
  const leading = diversity
    ? diversePlaces(model, candidates, scores, offset + limit, diversity)
    : bestPlaces(scores, offset + limit);
  const places = leading.slice(offset);
  const shown = Int32Array.from(places, (place) => rows[place]);
  checkSize?.(catalog, shown);
  const parts = request.explain ? explainScores(model, candidates, fit, context, shown) : undefined;
  const byName = (share: (part: Shares) => number): Record<string, number> | undefined =>
    parts && Object.fromEntries(parts.map((part) => [part.name, share(part)]));
  const reasons = parts && reasonsOf(parts);
  const items = places.map((place, at) => ({
    id: catalog.ids[shown[at]] ?? null,
    index: indexes?.[shown[at]],
    score: scores[place],
    probability: chances.of(place),
    meta: catalog.metaAt(shown[at]),
    values: request.values ? catalog.valuesAt(shown[at]) : undefined,
    explain: byName(({ shares }) => shares[at]),
    standsOut: reasons?.(at),
    missing: catalog.missingAt(shown[at]),
  }));
  const threshold = thresholdOf(model, fit, context);
  return {
    items,
    threshold,
    none: chances.none,
    average: byName(({ average }) => average),
    unknown,
  };
}

type Ranker = Pick<FittedUser, "fit" | "history" | "older">;

function fitFor(model: Model, user: Ranker, { personal = true }: RankInput): Fit {
  return personal ? user.fit : solve(model, []);
}

/** It reads the history only for `unseen`. */
export function rankingOf(
  contents: Pick<Contents, "model" | "catalog">,
  user: Ranker,
  request: RankInput,
  checkSize?: SizeCheck,
): Ranking {
  const candidates = selectCandidates(contents, request, seenBy(user));
  const { model } = contents;
  return rankCandidates(model, candidates, fitFor(model, user, request), request, checkSize);
}

export function bestOf(
  { model, catalog }: Pick<Contents, "model" | "catalog">,
  user: Ranker,
  request: z.infer<typeof bestRequest>,
): z.infer<typeof bestSchema> {
  checkContext(model.contexts, request.context, ["context"]);
  const fit = fitFor(model, user, request);
  const contents = { model, catalog, layouts: new Map(), defaultLayouts: [] };
  const { settings, canOffer, sets } = sourceOf(contents, request, seenBy(user));
  if (!canOffer) {
    const unranged = model.encodings.filter(({ isScaled }) => !isScaled).map(({ name }) => name);
    const mend = unranged.length > 0 ? `, or a "range" to ${quoteList(unranged)}` : "";
    throw new Problem("invalid", `This model has no items. Add some${mend}.`);
  }
  if (settings)
    return {
      values: settings.toCatalog([settings.peak(fit.weights, request.context)]).valuesAt(0),
    };
  const [candidates] = sets(fit, request.context);
  const [place] = bestPlaces(scoreCandidates(model, candidates, fit, request.context), 1);
  if (place === undefined) throw new Problem("not-found", "No candidate is left. Rule out fewer.");
  const row = candidates.rows[place];
  const { id, values, meta } = candidates.catalog.optionAt(row);
  return { id, index: candidates.indexes?.[row], values, meta, unknown: candidates.unknown };
}

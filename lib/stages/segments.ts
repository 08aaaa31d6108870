// The kinds of user, described for people, and which one a user is.
import { z } from "zod";
import type { Answer } from "../answers/index.ts";
import { selectCandidates } from "../candidates/select.ts";
import { FEWEST_USERS } from "../evaluate/holdout.ts";
import { type Segmentation, segmentChances } from "../evaluate/segments.ts";
import { historyConstraints } from "../learn/constraints.ts";
import { type Population, withPopulation } from "../learn/population/population.ts";
import { sum, type Vector } from "../math/vector.ts";
import type { Catalog } from "../model/catalog.ts";
import type { Weight } from "../model/definition.ts";
import type { Model } from "../model/model.ts";
import type { LabelBelief } from "../model/prior.ts";
import { describeWeights, importanceOf, type Taste } from "../model/weights.ts";
import { bestPlaces, scoreCandidates } from "../rank/scores.ts";
import { priorOf, priorSchema } from "./population.ts";

const traitSchema = z.object({
  attribute: z.string(),
  context: z.string().optional().describe("Where the attribute varies by one."),
  value: z.string().optional().describe("Of a category or tags: the one that it most favours."),
  weight: z.number().describe("In this segment."),
  others: z.number().describe("Among all other users."),
  share: z.number().describe("The attribute's share of the whole difference from them."),
});

const itemsSchema = z.array(z.object({ id: z.string(), meta: z.unknown().optional() }));

const segmentSchema = z
  .object({
    share: z.number(),
    users: z.int(),
    standsOut: z.array(traitSchema).describe("Where it differs most from all other users."),
    favourites: itemsSchema.describe("The items that it scores highest."),
    distinctive: itemsSchema.describe("Those that it scores furthest above what the others do."),
    ...priorSchema.pick({ mean: true, importance: true, curves: true, ideal: true }).shape,
  })
  .meta({ id: "Segment" });

export const segmentsSchema = z.object({
  users: z.int().describe("Those that the segments were found among."),
  isEnough: z.boolean().describe("False under ten users. There is then no segment."),
  segments: z.array(segmentSchema).describe("The largest first."),
});

export const placementSchema = z
  .object({
    segment: z.int().nullable().describe("The likeliest one's place in `segments`, from 0."),
    chances: z
      .array(z.number())
      .describe("For each segment. With no answers, these are the shares."),
  })
  .meta({ id: "SegmentPlacement" });

type Trait = z.infer<typeof traitSchema>;
type Segments = z.infer<typeof segmentsSchema>;

const MOST_TRAITS = 3;
/** Of the difference that the first trait makes. */
const LEAST_TRAIT = 0.25;
const MOST_ITEMS = 5;

function modelsOf(own: Model, { users, segments }: Segmentation) {
  return segments.map((each: Population) => ({
    model: withPopulation(own, each),
    share: each.count / users,
  }));
}

/** The sum of the segments' tastes, each in this amount. They all know the same labels. */
function blend(models: readonly Model[], amounts: readonly number[]): Taste {
  const total = (read: (model: Model) => number): number =>
    sum(models.map((model, at) => amounts[at] * read(model)));
  const [{ prior }] = models;
  return {
    weights: prior.weights.map((_, k) => total((model) => model.prior.weights[k])),
    labels: prior.labels.flatMap(({ places }, group) =>
      Array.from(places, ([label, place]): LabelBelief => {
        return [group, label, total((model) => model.prior.labels[group].means[place]), 0];
      }),
    ),
  };
}

function leavesOf(weight: Weight, path: string[] = []): { path: string[]; weight: number }[] {
  if (typeof weight === "number") return [{ path, weight }];
  return Object.entries(weight).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}

function traitsOf(model: Model, own: Taste, difference: Taste): Trait[] {
  const [weights, gaps] = [own, difference].map((taste) => describeWeights(model, taste).weights);
  const shares = Object.entries(importanceOf(model, difference)).sort((a, b) => b[1] - a[1]);
  const leading = shares.filter(([, share]) => share > LEAST_TRAIT * shares[0][1]);
  return leading.slice(0, MOST_TRAITS).map(([attribute, share]) => {
    const byContext = Number(model.fields.get(attribute)?.attribute.by !== undefined);
    const leaves = leavesOf(gaps[attribute]);
    const sizes = leaves.map(({ path, weight }) =>
      path.length > byContext ? weight : Math.abs(weight),
    );
    const at = sizes.indexOf(Math.max(...sizes));
    const [{ path, weight: gap }, { weight }] = [leaves[at], leavesOf(weights[attribute])[at]];
    const context = byContext ? path[0] : undefined;
    return { attribute, context, value: path[byContext], weight, others: weight - gap, share };
  });
}

/** `own` is the model without a population. */
export function segmentsOf(own: Model, catalog: Catalog, found: Segmentation): Segments {
  const kinds = modelsOf(own, found);
  const models = kinds.map(({ model }) => model);
  const segments = kinds.map(({ model, share }, at) => {
    const amounts = kinds.map((other, place) => (place === at ? 1 : -other.share / (1 - share)));
    const taste = blend([model], [1]);
    const difference = kinds.length > 1 ? blend(models, amounts) : undefined;
    const top = (by: Taste): z.infer<typeof itemsSchema> => {
      if (catalog.size === 0) return [];
      const candidates = selectCandidates({ model, catalog }, {}, () => []);
      const scores: Vector = scoreCandidates(model, candidates, by);
      return bestPlaces(scores, MOST_ITEMS)
        .map((place) => candidates.rows[place])
        .map((row) => ({ id: catalog.ids[row] as string, meta: catalog.metaAt(row) }));
    };
    const { count: users } = found.segments[at];
    const { mean, importance, curves, ideal } = priorOf(model, users);
    return {
      share,
      users,
      standsOut: difference ? traitsOf(model, taste, difference) : [],
      favourites: top(taste),
      distinctive: difference ? top(difference) : [],
      mean,
      importance,
      curves,
      ideal,
    };
  });
  return { users: found.users, isEnough: found.users >= FEWEST_USERS, segments };
}

export function createPlacer(
  own: Model,
  found: Segmentation,
): (history: readonly Answer[]) => z.infer<typeof placementSchema> {
  const kinds = modelsOf(own, found);
  return (history) => {
    if (kinds.length === 0) return { segment: null, chances: [] };
    const chances = segmentChances(kinds, historyConstraints(kinds[0].model, history));
    return { segment: chances.indexOf(Math.max(...chances)), chances };
  };
}

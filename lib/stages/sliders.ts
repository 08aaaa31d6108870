import { z } from "zod";
import { type Candidates, selectCandidates } from "../candidates/select.ts";
import type { Contents } from "../candidates/source.ts";
import { solve } from "../learn/solve.ts";
import { checkContext } from "../model/context.ts";
import { weightsSchema } from "../model/definition.ts";
import type { Model } from "../model/model.ts";
import { describeCurves, describeWeights } from "../model/weights.ts";
import { type Comparison, tradeoffsAmong } from "../sliders/columns.ts";
import { couplingOf, namesOf, standingMoves } from "../sliders/moves.ts";
import { currentSliders, weightsOfShapes } from "../sliders/panel.ts";
import { unknownSchema } from "./question.ts";
import { rankCandidates, rankedSchema } from "./rank.ts";
import { withRole } from "./roles.ts";
import { curvesSchema } from "./state.ts";
import { type FittedUser, seenBy } from "./user.ts";

export const tradeoffsSchema = z
  .object({
    attributes: z
      .array(z.string())
      .describe("Those with a better end, in the order of the matrix."),
    matrix: z.array(z.array(z.number())).describe("Row i: how far each slider follows slider i."),
    unknown: unknownSchema,
  })
  .meta({ id: "Tradeoffs" });

export const slidersSchema = tradeoffsSchema
  .extend({
    positions: z.array(z.number()),
    shapes: weightsSchema.describe(
      "The weights with every slider at 50. Each scales with its slider.",
    ),
    shapeCurves: withRole("display", curvesSchema.optional().describe("The same of the curves.")),
  })
  .meta({ id: "Sliders" });

export const movedSchema = slidersSchema.extend({
  ranking: z.array(rankedSchema).describe("With the sliders, after a move or a reset."),
});

type Items = Pick<Contents, "model" | "catalog">;
type Mover = Pick<FittedUser, "fit" | "history" | "older">;

/** Of the whole catalog. A move that lists its items gets them all back. */
const RANKED_AFTER_MOVE = 100;

function view(
  model: Model,
  candidates: Candidates,
  user: Mover,
  comparison: Comparison,
): z.infer<typeof slidersSchema> {
  const { context } = comparison;
  if (context) checkContext(model.contexts, context, ["context"]);
  const sliders = currentSliders(model, user.fit, context);
  const tradeoffs = tradeoffsAmong(model, candidates, sliders, comparison);
  const weights = weightsOfShapes(model, sliders);
  return {
    attributes: namesOf(sliders),
    positions: sliders.map(({ position }) => position),
    matrix: couplingOf(sliders, tradeoffs, standingMoves(user.history), context),
    shapes: describeWeights(model, { weights, labels: user.fit.labels }).weights,
    shapeCurves: describeCurves(model, weights).curves,
    unknown: candidates.unknown,
  };
}

export function slidersOf(
  contents: Items,
  user: Mover,
  comparison: Comparison,
): z.infer<typeof slidersSchema> {
  return view(
    contents.model,
    selectCandidates(contents, comparison, seenBy(user)),
    user,
    comparison,
  );
}

/** The trade-offs are the matrix of a user who has said nothing. */
export function tradeoffsOf(
  contents: Items,
  comparison: Comparison,
): z.infer<typeof tradeoffsSchema> {
  const newcomer = { history: [], fit: solve(contents.model, []) };
  const { attributes, matrix, unknown } = slidersOf(contents, newcomer, comparison);
  return { attributes, matrix, unknown };
}

/** What a drag needs, so that it costs one request. */
export function afterMove(
  contents: Items,
  user: Mover,
  move: Comparison,
): z.infer<typeof movedSchema> {
  const candidates = selectCandidates(contents, move, seenBy(user));
  const request = { limit: move.items ? undefined : RANKED_AFTER_MOVE, context: move.context };
  const { items: ranking } = rankCandidates(contents.model, candidates, user.fit, request);
  return { ...view(contents.model, candidates, user, move), ranking };
}

// Each kind of answer as something that can be predicted: which of some options came first.
import type { Answer } from "../answers/index.ts";
import { shownFeatures } from "../learn/constraints.ts";
import { averageFeatures, type Features } from "../model/features.ts";
import type { Model } from "../model/model.ts";
import { TUNING } from "../tuning.ts";

export interface Trial {
  readonly options: readonly Features[];
  readonly winner: number;
  /** The share of an answer that it counts for. */
  readonly weight: number;
  /** The variance of an option's error, against that in a choice. */
  readonly noises?: number;
}

type Rating = Extract<Answer, { type: "rating" }>;

/** A rating is set against this many of those that follow it. */
const LATER_RATINGS = 5;

function heightOf({ value, scale: [low, high] }: Rating): number {
  return (value - low) / (high - low);
}

/** Against an earlier rating, even a random one could be predicted: after a top mark comes a lower one. */
function ratingTrials(model: Model, rating: Rating, later: readonly Answer[]): Trial[] {
  const others = later.filter((each) => each.type === "rating").slice(0, LATER_RATINGS);
  return others
    .filter((other) => heightOf(other) !== heightOf(rating))
    .map((other) => ({
      options: [rating, other].flatMap((each) => shownFeatures(model, each)),
      winner: Number(heightOf(other) > heightOf(rating)),
      weight: 1 / others.length,
      noises: 2 * TUNING.vagueness ** 2,
    }));
}

/** Empty for an answer that puts no option first. */
export function trialsOf(model: Model, history: readonly Answer[], at: number): Trial[] {
  const answer = history[at];
  const options = shownFeatures(model, answer);
  const withNone = (): Features[] => [
    ...options,
    averageFeatures(model, answer.context, model.slots.none),
  ];
  switch (answer.type) {
    case "choice": {
      // Whether "none" was on offer must be known before the answer, or that would give it away.
      const offersNone =
        answer.noneOffered ??
        history.slice(0, at).some((each) => each.type === "choice" && each.chosen === null);
      if (offersNone)
        return [{ options: withNone(), winner: answer.chosen ?? options.length, weight: 1 }];
      return answer.chosen === null ? [] : [{ options, winner: answer.chosen, weight: 1 }];
    }
    case "click":
      return [{ options, winner: answer.chosen, weight: 1 }];
    case "critique":
      return [{ options, winner: 1, weight: 1 }];
    case "ranking":
      return options.slice(1).map((_, place, { length }) => ({
        options: options.slice(place),
        winner: 0,
        weight: 1 / length,
      }));
    case "like":
    case "dislike":
      return [{ options: withNone(), winner: Number(answer.type === "dislike"), weight: 1 }];
    case "rating":
      return ratingTrials(model, answer, history.slice(at + 1));
    case "tie":
    case "skip":
    case "slider":
    case "slider-reset":
      return [];
  }
}

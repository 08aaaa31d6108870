// The library's public types. They are the API's own, so that an app can move between the two, and
// they import no package, so that they check under any consumer's settings.
import type * as Api from "../client/types.ts";

export type {
  Answer,
  Item,
  Ranking,
  Rendering,
  Sliders,
  State,
  Tradeoffs,
} from "../client/types.ts";

type ModelRoute<Last extends string> = `POST /v1/models/{model}/${Last}`;
type UserRoute<Last extends string> = `POST ${Api.UserPath}/${Last}`;

export type Definition = Api.ModelInput;
export type Layout = Api.LayoutInput;
export type Question = Api.Question;

export interface ModelOptions {
  readonly items?: readonly Api.Item[];
  /** By id. */
  readonly layouts?: Readonly<Record<string, Layout>>;
  /** From `fitPopulation`. Every user starts from it, in place of the definition's prior. */
  readonly population?: Population;
}

/** It never changes. For other items, make another: logs carry over. */
export interface Model {
  /** A new user, or one who goes on from a saved log. The id only seeds their questions. */
  user(id: string, log?: Log): User;
  /** How the attributes trade off among the items. */
  tradeoffs(request?: Api.Body<ModelRoute<"tradeoffs">>): Api.Tradeoffs;
  /** What these users have in common. It reads the first 1,000 logs at most. */
  fitPopulation(logs: Iterable<Log> | AsyncIterable<Log>): Promise<Population>;
}

export interface User {
  /** Takes one answer, or an array whole or not at all. Gives the state and the next question. */
  answer(answers: Api.Answer | readonly Api.Answer[], asking?: Api.Asking): Api.Answered;
  /** Gives exactly the weights of a user who never gave that answer. */
  undo(id: string, asking?: Api.Asking): Api.Step;
  state(): Api.State;
  /** The state, and how well it fits the answers. */
  solve(): Api.Solution;
  question(request?: Api.Body<UserRoute<"question">>): Api.Reply<UserRoute<"question">>;
  /** Best first. */
  rank(request?: Api.Body<UserRoute<"rank">>): Api.Ranking;
  /** The rendering with the highest score that fits. */
  render(request: Api.Body<UserRoute<"render">>): Api.Rendering;
  sliders(request?: Api.Body<UserRoute<"sliders">>): Api.Sliders;
  /** A copy, to save. */
  log(): Log;
}

/** All that a user has said, as plain JSON. */
export interface Log {
  readonly format: 1;
  /** Oldest first. `answer` holds the values that the user saw, or is null once it is undone. */
  readonly entries: { id: string; fingerprint: string; answer: object | null }[];
}

/** Plain JSON. */
export interface Population extends Omit<Api.Population, "fittedAt"> {
  /** What a model reads. The other fields are for people. */
  readonly fitted: object;
}

type FileOptions<Last extends "items" | "answers"> = Omit<
  NonNullable<Api.Input<ModelRoute<Last>>["query"]>,
  "dryRun" | "createModel"
> & {
  /** Reads the file against this. Without it, the attributes are proposed. */
  readonly definition?: Definition;
  /** Lists a file's errors in `problems`, and does not throw for them. */
  readonly dryRun?: boolean;
};

export type CatalogOptions = FileOptions<"items">;
export type StudyOptions = FileOptions<"answers">;

type FileReport = Required<
  Pick<Api.Upserted, "attributes" | "columns" | "problems" | "problemCounts">
>;

export interface CatalogFile extends FileReport {
  readonly items: Api.Item[];
}

export interface StudyFile extends FileReport {
  readonly respondents: { user: string; answers: Api.Answer[] }[];
}

// The library's public types. They come from the stages' schemas, as the API's do, so an app can
// move between the two.
import type { z } from "zod";
import type { Attribute } from "../attributes/index.ts";
import type {
  catalogOptionsSchema,
  columnReportSchema,
  findingsSchema,
  studyOptionsSchema,
} from "../files/index.ts";
import type { itemSchema } from "../model/items.ts";
import type { comparisonSchema } from "../sliders/columns.ts";
import type { answeredSchema, answerSchema, stepSchema } from "../stages/answer.ts";
import type { evaluationSchema } from "../stages/evaluation.ts";
import type { layoutRequest, modelRequest } from "../stages/model.ts";
import type { priorSchema } from "../stages/population.ts";
import type {
  askedSchema,
  askingRequest,
  questionRequest,
  questionSchema,
} from "../stages/question.ts";
import type { bestRequest, bestSchema, rankingSchema, rankRequest } from "../stages/rank.ts";
import type { renderingSchema, renderRequest } from "../stages/render.ts";
import type { placementSchema, segmentsSchema } from "../stages/segments.ts";
import type { slidersSchema, tradeoffsSchema } from "../stages/sliders.ts";
import type { solutionSchema, solveRequest, stateSchema } from "../stages/state.ts";

type Checked = z.infer<typeof modelRequest>;
type Asking = z.infer<typeof askingRequest>;
type Comparison = z.infer<typeof comparisonSchema>;

export type Definition = Omit<Checked, "learner"> & Partial<Pick<Checked, "learner">>;
export type Layout = z.infer<typeof layoutRequest>;
export type Item = z.infer<typeof itemSchema>;
export type Answer = z.infer<typeof answerSchema>;
export type Question = z.infer<typeof questionSchema>;
export type State = z.infer<typeof stateSchema>;
export type Ranking = z.infer<typeof rankingSchema>;
export type Rendering = z.infer<typeof renderingSchema>;
export type Sliders = z.infer<typeof slidersSchema>;
export type Tradeoffs = z.infer<typeof tradeoffsSchema>;

export interface ModelOptions {
  /** A plain item needs no `values`. */
  readonly items?: readonly (Omit<Item, "values"> & Partial<Item>)[];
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
  tradeoffs(request?: Comparison): Tradeoffs;
  /** What these users have in common. */
  fitPopulation(logs: Logs): Promise<Population>;
  /** How well they are predicted. It needs their ids to tell `asked` from `unasked`. */
  evaluate(logs: Logs): Promise<Evaluation>;
  /** What kinds of user there are among them. */
  segments(logs: Logs): Promise<Segments>;
}

export interface User {
  /** Takes one answer, or an array whole or not at all. Gives the state and the next question. */
  answer(answers: Answer | readonly Answer[], asking?: Asking): z.infer<typeof answeredSchema>;
  /** Gives exactly the weights of a user who never gave that answer. */
  undo(id: string, asking?: Asking): z.infer<typeof stepSchema>;
  state(): State;
  /** The state, and how well it fits the answers. */
  solve(request?: z.infer<typeof solveRequest>): z.infer<typeof solutionSchema>;
  question(request?: z.infer<typeof questionRequest>): z.infer<typeof askedSchema>;
  /** Best first. */
  rank(request?: z.infer<typeof rankRequest>): Ranking;
  /** The best setting so far or, of items, the best one. */
  best(request?: z.infer<typeof bestRequest>): z.infer<typeof bestSchema>;
  /** The rendering with the highest score that fits. */
  render(request: z.infer<typeof renderRequest>): Rendering;
  sliders(request?: Comparison): Sliders;
  /** A copy, to save. */
  log(): Log;
}

/** All that a user has said, as plain JSON. */
export interface Log {
  readonly format: 1;
  /** Oldest first. `answer` holds the values that the user saw, or is null once it is undone. */
  readonly entries: { id: string; fingerprint: string; answer: object | null }[];
}

/** Many users' logs, alone or each with its user's id, as in a `Map`. */
export type Logs = Iterable<Log | [string, Log]> | AsyncIterable<Log | [string, Log]>;

export type Evaluation = z.infer<typeof evaluationSchema>;

export interface Segments extends z.infer<typeof segmentsSchema> {
  /** One for each log, in their order. */
  readonly placements: z.infer<typeof placementSchema>[];
}

/** Plain JSON. */
export interface Population extends z.infer<typeof priorSchema> {
  /** What a model reads. The other fields are for people. */
  readonly fitted: object;
}

type FileOptions<Schema> = z.input<Schema> & {
  /** Reads the file against this. Without it, the attributes are proposed. */
  readonly definition?: Definition;
  /** Lists a file's errors in `problems`, and does not throw for them. */
  readonly dryRun?: boolean;
};

export type CatalogOptions = FileOptions<typeof catalogOptionsSchema>;
export type StudyOptions = FileOptions<typeof studyOptionsSchema>;

interface FileReport extends z.infer<typeof findingsSchema> {
  readonly attributes: Attribute[];
  readonly columns: z.infer<typeof columnReportSchema>[];
}

export interface CatalogFile extends FileReport {
  readonly items: Item[];
}

export interface StudyFile extends FileReport {
  /** Those that the answers name, if there are no attributes. */
  readonly items: Item[];
  readonly respondents: { user: string; answers: Answer[] }[];
}

// The public library of any checkout, so that one run can measure two versions.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Item, Values } from "./catalogs.ts";
import type { Option } from "./person.ts";

interface Step {
  readonly question: { readonly options: Option[] } | null;
  readonly doneBecause?: string | null;
}

/** The part of the library that is measured. Versions differ in their types, so these are loose. */
export interface User {
  answer(answers: object, asking?: object): Step;
  question(request?: object): Step;
  rank(request?: object): { readonly items: { id: string; score: number }[] };
  best(): { readonly values: Values };
  log(): object;
}

export interface Model {
  user(id: string, log?: object): User;
  fitPopulation(logs: Iterable<object>): Promise<object>;
}

export interface Contents {
  readonly attributes: readonly object[];
  readonly items: readonly { id: string; values?: object }[];
}

export interface Library {
  readonly name: string;
  createModel(contents: Contents, population?: object): Model;
}

export async function loadLibrary(name: string, root: string, learner: string): Promise<Library> {
  const { createModel } = await import(pathToFileURL(join(resolve(root), "lib/index.ts")).href);
  return {
    name,
    createModel: ({ attributes, items }, population) =>
      createModel({ learner, attributes }, { items, population }),
  };
}

/** The model that newcomers meet, once each of these users has given their answers. */
export async function createInformedModel(
  library: Library,
  contents: Contents,
  histories: readonly (readonly object[])[],
): Promise<Model> {
  const model = library.createModel(contents);
  const logs = histories.map((answers, index) => {
    const user = model.user(`earlier${index}`);
    for (let start = 0; start < answers.length; start += ANSWERS_PER_REQUEST)
      user.answer(answers.slice(start, start + ANSWERS_PER_REQUEST));
    return user.log();
  });
  return library.createModel(contents, await model.fitPopulation(logs));
}

const ANSWERS_PER_REQUEST = 1000;

/** Gives a function that finds the values of a user's top item. */
export function topOf(items: readonly Item[]): (user: User) => Values {
  const valuesById = new Map(items.map(({ id, values }) => [id, values]));
  return (user) => valuesById.get(user.rank({ limit: 1 }).items[0].id) as Values;
}

export function scoresOf(user: User, request?: object): Map<string, number> {
  return new Map(user.rank(request).items.map(({ id, score }) => [id, score]));
}

// One size's model, catalog, layout and users, in the library and in a service.

import type { Attribute } from "../../lib/attributes/index.ts";
import { writeCsv } from "../../lib/files/index.ts";
import { FILE_LIMITS } from "../../lib/files/limits.ts";
import { type Answer, createModel, type Definition, type Model } from "../../lib/index.ts";
import type { LayoutDefinition } from "../../lib/layout/definition.ts";
import { SAMPLE } from "../../lib/learn/population/sample.ts";
import { type Random, seededRandom } from "../../lib/math/random.ts";
import type { Item } from "../../lib/model/items.ts";
import { uploadItems } from "../memory/inputs.ts";
import type { Send } from "../service.ts";
import { drawItems, makeAttributes } from "../simulated/world.ts";
import { drawChoices, drawLayout, type Size } from "./sizes.ts";

export const LEARNERS = ["max-margin", "bayesian"] as const;
export type Learner = (typeof LEARNERS)[number];

export const DIALS: Attribute[] = ["a", "b", "c", "d", "e", "f"].map((name) => ({
  name,
  type: "number",
  range: [-12, 12],
}));
/** The one user of the model with the dials. */
export const LISTENER = "listener";

const POPULATION = 100;
/** A round gives a user up to this many answers more, the last of which makes the size's number. */
const SPARE_ANSWERS = 3;

export interface SimulatedUser {
  readonly id: string;
  readonly history: Answer[];
  /** Gives another answer each time. */
  readonly next: () => Answer;
}

export class World {
  readonly size: Size;
  readonly random: Random;
  readonly attributes: Attribute[];
  readonly items: Item[];
  readonly layout: LayoutDefinition;
  /** As much of the catalog as one file holds. */
  readonly csv: string;
  /** Each one's answers, with their values. */
  readonly population: Answer[][];
  /** The listener's answers. */
  readonly taps: Answer[];
  readonly #models = new Map<Learner, Model>();
  #users = 0;

  constructor(size: Size, seed: string) {
    const random = seededRandom(`${seed}/${size.name}`);
    const attributes = makeAttributes(size.attributes);
    this.size = size;
    this.random = random;
    this.attributes = attributes;
    this.items = drawItems(attributes, size.items, random);
    this.layout = drawLayout(attributes, size.controls, random);
    const header = ["id", ...attributes.map(({ name }) => name)];
    const rows = this.items.slice(0, FILE_LIMITS.cells / header.length);
    this.csv = writeCsv(
      header,
      rows.map(({ id, values }) => [id, ...Object.values(values).map(String)]),
    );
    const answers = Math.min(size.answers, SAMPLE.answersEach);
    const settings = drawItems(DIALS, 100, random);
    this.taps = drawChoices(DIALS, settings, answers, random);
    this.population = Array.from({ length: POPULATION }, () =>
      drawChoices(attributes, this.items, answers, random),
    );
  }

  /** The id of the model, of one to import into, of one that has the population, or of the dials. */
  modelId(role: "main" | "imported" | "crowd" | "dials" = "main"): string {
    return `${this.size.name}-${role}`;
  }

  definition(learner: Learner = "bayesian"): Definition {
    return { attributes: this.attributes, learner };
  }

  library(learner: Learner): Model {
    const options = { items: this.items, layouts: { screen: this.layout } };
    const model = this.#models.get(learner) ?? createModel(this.definition(learner), options);
    this.#models.set(learner, model);
    return model;
  }

  async install(send: Send): Promise<void> {
    const path = `/v1/models/${this.modelId()}`;
    for (const role of ["main", "imported", "crowd"] as const)
      await send("PUT", `/v1/models/${this.modelId(role)}`, this.definition());
    await send("PUT", `${path}/layouts/screen`, this.layout);
    await uploadItems(send, path, this.items);
    const dials = `/v1/models/${this.modelId("dials")}`;
    await send("PUT", dials, { attributes: DIALS });
    await send("POST", `${dials}/users/${LISTENER}/answers`, this.taps);
    for (const [index, answers] of this.population.entries())
      await send(
        "POST",
        `/v1/models/${this.modelId("crowd")}/users/member${index}/answers`,
        answers,
      );
  }

  /** A new user, whose history the service has. */
  async addUser(send: Send, learner: Learner): Promise<SimulatedUser> {
    const id = `${this.size.name}-${this.#users++}`;
    const history = drawChoices(this.attributes, this.items, this.size.answers, this.random).map(
      (choice, index): Answer => ({
        ...choice,
        id: `a${index}`,
        options: choice.options.map((item) => item.id),
      }),
    );
    const spare = history.splice(-SPARE_ANSWERS);
    const path = `/v1/models/${this.modelId()}`;
    await send("PUT", path, this.definition(learner));
    await send("POST", `${path}/users/${id}/answers`, history);
    let turn = 0;
    return { id, history, next: () => spare[turn++ % SPARE_ANSWERS] };
  }
}

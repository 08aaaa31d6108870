// The sample of users that a fit, an evaluation and segments all start from.
import type { Answer } from "../answers/index.ts";
import { type Constraint, historyConstraints } from "../learn/constraints.ts";
import { type Population, withScales } from "../learn/population/population.ts";
import { type Histories, SAMPLE, takeSample } from "../learn/population/sample.ts";
import { measureSeen } from "../learn/population/seen.ts";
import { hashOf } from "../math/random.ts";
import { sum } from "../math/vector.ts";
import type { Model } from "../model/model.ts";

interface Panelist {
  readonly id: string | undefined;
  readonly answers: readonly Answer[];
  readonly constraints: readonly Constraint[];
}

export interface Panel {
  /** With its own prior, on the scales of the options that these users met. */
  readonly model: Model;
  readonly seen: Pick<Population, "scales" | "occurrences">;
  /** In an order set by what they said, so that the order in which they were read changes nothing. */
  readonly users: readonly Panelist[];
  /** False where users, or their older answers, were left out. */
  readonly isWhole: boolean;
}

/** `own` is the model without a population. */
export async function readPanel(own: Model, read: Histories): Promise<Panel> {
  const { histories, ids, isWhole } = await takeSample(own, read);
  const seen = measureSeen(own, histories.flat());
  const model = withScales(own, seen);
  const users = histories.flatMap((answers, at) => {
    const constraints = historyConstraints(model, answers, SAMPLE.constraintsEach);
    const said = constraints.map(({ difference, terms }) => [sum(difference), terms]);
    const key = hashOf(JSON.stringify(said));
    return constraints.length > 0 ? { id: ids[at], answers, constraints, key } : [];
  });
  return { model, seen, isWhole, users: users.sort((left, right) => left.key - right.key) };
}

// The max-margin solve beside its peers, on the answers of one size's users.

import { historyConstraints } from "../../lib/learn/constraints.ts";
import { learnMaxMargin } from "../../lib/learn/max-margin/learner.ts";
import { createModel } from "../../lib/model/model.ts";
import { PEERS } from "../solver/peers.ts";
import { FORMS, wholeProgram } from "../solver/reference.ts";
import { timed } from "../solver/timed.ts";
import { drawChoices } from "./sizes.ts";
import type { World } from "./world.ts";

const MOST_ROUNDS = 30;

/** Milliseconds, under "Rather" and under each peer with its form of the program. */
export function measureSolves({
  attributes,
  items,
  size,
  random,
}: World): Record<string, number[]> {
  const model = createModel({ attributes, learner: "max-margin" });
  const times: Record<string, number[]> = {};
  const rounds = Math.min(MOST_ROUNDS, size.rounds);
  for (let count = -Math.ceil(rounds / 3); count < rounds; count++) {
    const history = drawChoices(attributes, items, size.answers, random).map((choice, id) => ({
      ...choice,
      id: String(id),
    }));
    const constraints = historyConstraints(model, history);
    const tasks: [string, () => unknown][] = [["Rather", () => learnMaxMargin(model, constraints)]];
    for (const peer of ["HiGHS", "javascript-lp-solver"] as const)
      for (const form of FORMS)
        tasks.push([`${peer}, ${form}`, PEERS[peer](wholeProgram({ model, constraints }, form))]);
    for (const [name, task] of tasks) {
      const { milliseconds } = timed(task, Number);
      if (count >= 0) times[name] = [...(times[name] ?? []), milliseconds];
    }
  }
  return times;
}

// What a batch of questions about a large layout costs, against one render of it.
import { suppleModel } from "../../examples/supple/index.ts";
import { createModel } from "../../lib/index.ts";
import { LIMITS } from "../../lib/limits.ts";
import { printTable } from "../report.ts";
import { makeCase, sweepScreens } from "./cases.ts";

const NODES = 756;
const SCREENS_PER_SIDE = 2;

function timed<T>(work: () => T): [cpuMilliseconds: string, result: T] {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return [((user + system) / 1000).toFixed(0), result];
}

export function reportQuestions(seed: string): void {
  const count = LIMITS.questionsPerRequest;
  const rows = (["panels", "shared"] as const).flatMap((family) => {
    const problem = makeCase(seed, family, NODES);
    return sweepScreens(problem, SCREENS_PER_SIDE).map((screen) => {
      const layouts = { large: { screen, root: problem.layout.nodes[0] } };
      const user = createModel(suppleModel, { layouts }).user("me");
      user.state();
      const [asking, { questions = [] }] = timed(() => user.question({ count }));
      const [rendering] = timed(() => user.render({ layout: "large" }));
      const followUps = questions.filter(({ followUp }) => followUp).length;
      return [family, `${screen.width} × ${screen.height}`, rendering, asking, followUps];
    });
  });
  printTable(
    `${count} questions about a layout of ${NODES} nodes`,
    ["Family", "Screen", "One render, CPU ms", "The questions, CPU ms", "Follow-ups"],
    rows,
  );
}

// What a batch of questions about a large layout costs, against one render of it.
import { suppleModel } from "../../examples/supple/index.ts";
import type { createModel } from "../../lib/index.ts";
import { LIMITS } from "../../lib/limits.ts";
import { printTable } from "../report.ts";
import { makeCase, sweepScreens } from "./cases.ts";

const NODES = 756;
const SCREENS_PER_SIDE = 2;

function cpuMilliseconds(work: () => unknown): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** `libraries` are versions of the library, by name. */
export function reportQuestions(seed: string, libraries: Record<string, typeof createModel>): void {
  const count = LIMITS.questionsPerRequest;
  const rows = (["panels", "shared"] as const).flatMap((family) => {
    const problem = makeCase(seed, family, NODES);
    const screens = sweepScreens(problem, SCREENS_PER_SIDE);
    return Object.entries(libraries).map(([name, create]) => {
      const runs = screens.map((screen) => {
        const layouts = { large: { screen, root: problem.layout.nodes[0] } };
        const user = create(suppleModel, { layouts }).user("me");
        user.state();
        let followUps = 0;
        const asking = cpuMilliseconds(() => {
          const { questions = [] } = user.question({ count });
          followUps = questions.filter(({ followUp }) => followUp).length;
        });
        return {
          asking,
          followUps,
          rendering: cpuMilliseconds(() => user.render({ layout: "large" })),
        };
      });
      const listed = (field: keyof (typeof runs)[number]): string =>
        runs.map((run) => run[field].toFixed(0)).join(", ");
      return [family, name, listed("rendering"), listed("asking"), listed("followUps")];
    });
  });
  printTable(
    `${count} questions about a layout of ${NODES} nodes, on each of ${SCREENS_PER_SIDE ** 2} screens`,
    ["Family", "Library", "One render, CPU ms", "The questions, CPU ms", "Follow-ups"],
    rows,
  );
}

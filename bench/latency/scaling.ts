// How an answer followed by a rank grows with the history and with the catalog.
import { quantile } from "../report.ts";
import type { Service } from "../service.ts";
import { time } from "./measure.ts";
import { LEARNERS, World } from "./world.ts";

const BASE = { name: "base", attributes: 40, items: 100, answers: 30, controls: 5, rounds: 40 };
const GROWN = [
  { ...BASE, name: "history", answers: 300 },
  { ...BASE, name: "catalog", items: 10_000 },
];

/** The ratios of the medians, by what grew and the learner. The sizes take turns. */
export async function measureScaling(service: Service, seed: string): Promise<[string, number][]> {
  const { send } = service;
  const worlds = [BASE, ...GROWN].map((size) => new World(size, seed));
  for (const world of worlds) await world.install(send);
  const ratios: [string, number][] = [];
  for (const learner of LEARNERS) {
    const times = worlds.map((): number[] => []);
    for (let count = -BASE.rounds / 2; count < BASE.rounds; count++) {
      for (const [index, world] of worlds.entries()) {
        const user = await world.addUser(send, learner);
        const path = `/v1/models/${world.modelId()}/users/${user.id}`;
        const milliseconds = await time(service, async () => {
          await send("POST", `${path}/answers`, user.next());
          await send("POST", `${path}/rank`, { limit: 10 });
        });
        if (count >= 0) times[index].push(milliseconds);
      }
    }
    const [base, ...grown] = times.map((each) => quantile(each, 0.5));
    GROWN.forEach(({ answers, items }, index) => {
      ratios.push([
        `${answers} answers and ${items} items over 30 and 100, ${learner}`,
        grown[index] / base,
      ]);
    });
  }
  return ratios;
}

// Tuning with no catalog: each method makes up the two settings that a listener compares.
import { seededRandom } from "../../lib/math/random.ts";
import { printTable } from "../report.ts";
import { CONFIDENCE_HEADER, confidenceCells, estimates, PATIENCE, stepCell } from "./cells.ts";
import { createDials, type Dial, drawListener, settingAt } from "./listeners.ts";
import {
  type Advisor,
  libraryAdvisor,
  type Method,
  runSession,
  type Session,
  type Turn,
} from "./session.ts";
import { type Settings, userSeeds } from "./settings.ts";

const CHECKPOINTS = [15, 30];
const USERS = 60;
/** The counts of dials at which listeners with two peaks are tried too. */
const TWO_PEAKED = [2, 3];

/** Takes the dials in turn, offers the middles of a dial's two halves, and keeps the half chosen. */
function bisect(dials: readonly Dial[]): Advisor {
  const middles = dials.map(() => 0.5);
  let taps = 0;
  const moved = (side: number): number => {
    const reach = 0.25 / 2 ** Math.floor(taps / dials.length);
    return middles[taps % dials.length] + (2 * side - 1) * reach;
  };
  const ask = async (): Promise<Turn> => ({
    options: [0, 1].map((side) => ({
      values: settingAt(dials, middles.with(taps % dials.length, moved(side))),
    })),
  });
  return {
    start: ask,
    answer(_, chosen) {
      middles[taps % dials.length] = moved(chosen);
      taps++;
      return ask();
    },
    best: async () => settingAt(dials, middles),
  };
}

function methodsFor({ current, botorch }: Settings, dials: readonly Dial[]): Method[] {
  const model = current.createModel({ attributes: dials, items: [] });
  return [
    {
      name: current.name,
      advise: (seed) => libraryAdvisor(model.user(seed), (user) => user.best().values),
    },
    { name: "bisection", advise: () => bisect(dials) },
    ...(botorch ? [botorch.onDials(dials)] : []),
  ];
}

export async function reportDials(settings: Settings): Promise<void> {
  const rows: unknown[][] = [];
  for (const count of settings.dials)
    for (const peaks of TWO_PEAKED.includes(count) ? [1, 2] : [1]) {
      const dials = createDials(count);
      for (const method of methodsFor(settings, dials)) {
        const sessions: Session[] = [];
        for (const seed of userSeeds(settings, `dials/${count}/${peaks}`, USERS)) {
          const listener = drawListener(dials, peaks, seededRandom(seed));
          sessions.push(await runSession(method.advise(seed), listener, CHECKPOINTS, PATIENCE));
        }
        rows.push([
          ...[count, peaks, method.name, sessions.length],
          ...estimates(sessions.map(({ regrets }) => regrets)),
          ...confidenceCells(sessions),
          stepCell(sessions),
        ]);
      }
    }
  const taps = CHECKPOINTS.map((count) => `${count} taps`);
  printTable(
    "Regret of the best setting, where a random one has 1",
    ["Dials", "Peaks", "Method", "Users", ...taps, ...CONFIDENCE_HEADER, "CPU ms a step"],
    rows,
  );
}

// Evaluation and segments on crowds whose truth is known.
import { createModel, type Evaluation } from "../../lib/index.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { mean, percent, printTable, standardError } from "../report.ts";
import type { Catalog } from "../tastes/catalogs.ts";
import { drawCrowd, placedRightly, SHAPES, type Shape, type Survey, survey } from "./crowds.ts";

export interface Settings {
  readonly catalogs: readonly Catalog[];
  readonly seed: string;
  readonly effort: number;
  readonly studies?: string | undefined;
  readonly ratings?: string | undefined;
}

const FIGURES = [
  ["hitRate", "population"],
  ["hitRate", "personal"],
  ["logLoss", "population"],
  ["logLoss", "personal"],
  ["lift", "hitRate"],
  ["lift", "logLoss"],
] as const;

/** The truth is known for random users' hit rates. For the rest it is the mean over all the samples. */
export async function reportCoverage({
  catalogs: [catalog],
  seed,
  effort,
}: Settings): Promise<void> {
  const model = createModel({ attributes: catalog.attributes }, { items: catalog.items });
  const repeats = Math.ceil(100 * effort);
  const rows: string[][] = [];
  for (const [shape, users] of [
    ["random", 40],
    ["alike", 40],
    ["varied", 15],
    ["varied", 40],
  ] as const) {
    const random = seededRandom(`${seed} ${shape} ${users}`);
    const crowd = drawCrowd(shape, catalog, random);
    const results: Evaluation[] = [];
    while (results.length < repeats)
      results.push(
        await model.evaluate(survey(model, catalog, crowd, { users, unasked: 10 }, random).logs),
      );
    const cells = FIGURES.map(([measure, key]) => {
      const read = <T>(from: unknown): T =>
        (from as Record<string, Record<string, T>>)[measure][key];
      const values = results.map(read<number>);
      const truth = shape === "random" && measure === "hitRate" ? 0.5 : mean(values);
      const covered = results.map(({ intervals }) => {
        const [low, high] = read<number[]>(intervals);
        return Number(low <= truth && truth <= high);
      });
      return `${mean(values).toFixed(3)} ± ${standardError(values).toFixed(3)}; ${percent(mean(covered))}`;
    });
    rows.push([shape, String(users), ...cells]);
  }
  printTable(
    `Each figure over ${repeats} samples on ${catalog.name}, and how often its 95% interval held the truth`,
    ["Crowd", "Users", ...FIGURES.map((each) => each.join("."))],
    rows,
  );
}

export async function reportSegments({ catalogs, seed, effort }: Settings): Promise<void> {
  const surveys: Survey[] = [
    { users: 60, unasked: 20 },
    { users: 300, unasked: 20 },
    { users: 150, asked: 12 },
  ];
  const run = async (shape: Shape, plan: Survey): Promise<string> => {
    const [counts, right]: number[][] = [[], []];
    for (let repeat = 0; repeat < effort; repeat++) {
      for (const catalog of catalogs) {
        const random = seededRandom(`${seed} ${shape} ${catalog.name} ${repeat}`);
        const model = createModel({ attributes: catalog.attributes }, { items: catalog.items });
        const { logs, kinds } = survey(
          model,
          catalog,
          drawCrowd(shape, catalog, random),
          plan,
          random,
        );
        const { segments, placements } = await model.segments(logs);
        counts.push(segments.length);
        right.push(
          placedRightly(
            kinds,
            placements.map(({ segment }) => segment),
          ),
        );
      }
    }
    return counts
      .map((count, at) => (shape === "planted" ? `${count} (${percent(right[at])})` : count))
      .join(", ");
  };
  const rows: string[][] = [];
  for (const shape of SHAPES) {
    rows.push([shape]);
    for (const plan of surveys) rows[rows.length - 1].push(await run(shape, plan));
  }
  printTable(
    `Segments found on ${catalogs.map(({ name }) => name).join(", ")} (and users placed rightly)`,
    [
      "Crowd",
      ...surveys.map(
        ({ users, asked, unasked }) =>
          `${users} users, ${asked ? `${asked} questions` : `${unasked} random pairs`}`,
      ),
    ],
    rows,
  );
}

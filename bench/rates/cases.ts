// The heaviest requests that a token may send, each on a model that makes it so.
import type { Attribute } from "../../lib/attributes/index.ts";
import { seededRandom } from "../../lib/math/random.ts";
import type { Item } from "../../lib/model/items.ts";
import { drawChoices, drawLayout } from "../latency/sizes.ts";
import { drawLayout as drawHardLayout, numbers, times } from "../memory/inputs.ts";
import { drawItems, makeAttributes } from "../simulated/world.ts";

/** A route under a user, and its body for each turn. Bodies vary where a cache would hide the work. */
export type Request = [name: string, route: string, body: (turn: number) => unknown];

export interface Case {
  readonly definition: { attributes: Attribute[]; learner?: string };
  readonly items: Item[];
  readonly layout?: unknown;
  /** Each user's answers. */
  readonly history: unknown[];
  readonly requests: Request[];
}

const random = seededRandom("rates");

function choices(attributes: Attribute[], items: Item[], count: number): object[] {
  return drawChoices(attributes, items, count, random).map((choice) => ({
    ...choice,
    options: choice.options.map(({ id }) => id),
  }));
}

function catalog(attributes: Attribute[], size: number, answers: number, learner?: string) {
  const items = drawItems(attributes, size, random);
  const answer = (next?: object) => () => ({ ...choices(attributes, items, 1)[0], next });
  const history = choices(attributes, items, answers);
  return { definition: { attributes, learner }, items, history, answer };
}

export function drawCases(): Case[] {
  const usual = catalog(makeAttributes(10), 100, 20);
  const middling = catalog(makeAttributes(30), 100, 100);
  const wide = catalog(numbers(256), 300, 1000);
  const margin = catalog(numbers(256), 300, 1000, "max-margin");
  const long = catalog(makeAttributes(10), 100_000, 20);
  const some = (count: number, turn: number) =>
    wide.items.slice(turn, turn + count).map(({ id }) => id);
  const swap = (count: number): Request => [
    `Swap distance, ${count} items × 256`,
    "sliders",
    (turn) => ({ method: "swap-distance", items: some(count, turn % 100) }),
  ];
  const none = { items: [], history: [] };
  const attributes = makeAttributes(10);
  return [
    {
      ...usual,
      requests: [
        ["A usual answer", "answers", usual.answer()],
        ["The same, with `ahead`", "answers", usual.answer({ ahead: true })],
        ["25 questions of 5 options", "question", () => ({ count: 25, size: 5 })],
        [
          "A ranking of 1 MB of items",
          "rank",
          () => ({
            items: times(4000, (at) => ({ values: usual.items[at % 100].values })),
            explain: true,
          }),
        ],
      ],
    },
    {
      ...middling,
      requests: [
        [
          "An answer with `ahead`, 30 attributes, 100 answers",
          "answers",
          middling.answer({ ahead: true }),
        ],
      ],
    },
    {
      ...wide,
      requests: [
        ["A solve, 256 factors, 1,000 answers", "solve", () => ({})],
        ["A question of 5 with `ahead`, the same", "question", () => ({ size: 5, ahead: true })],
        ["25 questions of 5, the same", "question", () => ({ count: 25, size: 5 })],
        [
          "25 outcome-based questions, the same",
          "question",
          () => ({ count: 25, strategy: "outcome-based" }),
        ],
        [
          "25 weight-based questions, the same",
          "question",
          () => ({ count: 25, strategy: "weight-based" }),
        ],
        ["An export, the same", "export", () => undefined],
        swap(8),
        swap(10),
        swap(128),
      ],
    },
    {
      ...margin,
      requests: [["A max-margin solve, 256 factors, 1,000 answers", "solve", () => ({})]],
    },
    {
      ...long,
      requests: [
        [
          "50,000 of 100,000 items ranked, with `explain`",
          "rank",
          () => ({ limit: 50_000, explain: true }),
        ],
        ["Sliders over 100,000 items", "sliders", (turn) => ({ exclude: [long.items[turn].id] })],
      ],
    },
    {
      ...none,
      definition: { attributes: numbers(256).map((each) => ({ ...each, better: undefined })) },
      requests: [["25 questions of 5 from 256 ranges", "question", () => ({ count: 25, size: 5 })]],
    },
    {
      ...none,
      definition: { attributes },
      layout: drawLayout(attributes, 630, random),
      requests: [["25 questions on a layout of 757 nodes", "question", () => ({ count: 25 })]],
    },
    {
      ...none,
      definition: { attributes: numbers(1, { default: 0 }) },
      layout: drawHardLayout(400, 16),
      requests: [["A hard render", "render", () => ({ layout: "l" })]],
    },
  ];
}

import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readStudy, type StudyOptions } from "../../lib/files/index.ts";
import { answerSchema } from "../../lib/stages/answer.ts";
import { fixture } from "./csv.ts";

const study = (name: string) => fixture(name, "studies").toString();

function read(text: string, options?: StudyOptions) {
  const file = readStudy(Buffer.from(text), options);
  expect(file.problems.filter(({ severity }) => severity === "error")).toEqual([]);
  const answers = file.respondents.flatMap((each) => each.answers);
  for (const answer of answers) answerSchema.parse(answer);
  return { ...file, answers, types: file.attributes.map(({ name, type }) => `${name} ${type}`) };
}

const label = (option) =>
  typeof option === "string" ? option : Object.values(option.values).join("/");

/** Each answer in a few characters: `a > b c` is a choice, and `a > b > c` a ranking. */
function said(text: string, options?: StudyOptions): string[] {
  return read(text, options).answers.map((answer) => {
    if (!("options" in answer))
      return `${answer.type} ${label(answer.item)} ${answer.value ?? ""}`.trim();
    const labels = answer.options.map(label);
    if (answer.type !== "choice") return labels.join(answer.type === "tie" ? " = " : " > ");
    const others = labels.filter((_, place) => place !== answer.chosen);
    return `${labels[answer.chosen ?? -1] ?? "none"} > ${others.join(" ")}`;
  });
}

test.each([
  [
    "labelled-alt",
    ["alt category", "price number"],
    ["oak/5 > elm/4", "oak/4 > elm/6", "elm/6 > oak/5"],
  ],
  ["unavailable", ["cost number", "minutes number"], ["4/30 > 6/35", "5/25 > 7/40"]],
  ["none-row", ["price number", "size number"], ["none > 20/2 25/3", "15/2 > 25/1"]],
  ["none-chosen", ["price number", "size number"], ["none > 20/2 25/3", "15/2 > 25/1"]],
  ["level-codes", ["brand category", "colour category"], ["2/1 > 1/3", "none > 3/2 1/1"]],
  ["wide", ["price number", "minutes number"], ["4/30 > 6/25", "5/45 > 7/40"]],
  ["best-worst", [], ["apple > pear > plum", "apple > plum > fig"]],
  ["winner-loser", [], ["a.jpg > b.jpg", "b.jpg > c.jpg"]],
])("%s", (name, types, answers) => {
  expect([read(study(name)).types, said(study(name))]).toEqual([types, answers]);
});

test("rows that are no options set no range, and a row for none says that it was on offer", () => {
  const { attributes, answers } = read(study("none-row"));
  expect(attributes[0]).toMatchObject({ range: [15, 25] });
  expect(answers[1]).toMatchObject({ chosen: 0, noneOffered: true });
});

test("amounts that look like codes can be said to be numbers", () => {
  expect(read(study("level-codes"), { numbers: ["Colour"] }).types[1]).toBe("colour number");
});

test("a column of availability is an attribute if people choose what it rules out", () => {
  expect(read("user,task,chosen,available,price\nu,1,1,no,5\nu,1,0,yes,9\n").types).toEqual([
    "available boolean",
    "price number",
  ]);
});

test.each([
  ["labels last", "id,choice,cost.bus,cost.car\n1,car,2,9", ["car/9 > bus/2"]],
  [
    "labels first",
    "ID,BUS_TT,BUS_AV,CAR_TT,CAR_AV,FOOT_TT,FOOT_AV,CHOICE\n1,20,1,9,0,50,1,3",
    ["foot/50 > bus/20"],
  ],
  [
    "labels of two words",
    "id,mode,red bus fare,car fare\n1,Red Bus,2,9\n1,car,3,8",
    ["red bus/2 > car/9", "car/8 > red bus/3"],
  ],
  ["letters", "user,choice,priceA,priceB\nu,B,2,9", ["9 > 2"]],
  ["numbered prefixes", "user,choice,alt1_price,alt2_price\nu,alt2,2,9", ["9 > 2"]],
  ["choices from 0", "user,task,choice,x1,x2\nu,1,0,2,9\nu,2,1,3,8", ["2 > 9", "8 > 3"]],
  ["none as the last number", "user,choice,x1,x2\nu,3,2,9\nu,1,3,8", ["none > 2 9", "3 > 8"]],
  ["a tick for each option", "user,x_1,x_2,chosen_1,chosen_2\nu,2,9,0,1", ["9 > 2"]],
  ["the winner's id", "user,left,right,winner\nu,2,5,2\nu,7,1,1", ["2 > 5", "1 > 7"]],
  [
    "the winner's side, or a tie",
    "user,item_a,item_b,winner\nu,x,y,item_b\nu,x,z,tie",
    ["y > x", "x = z"],
  ],
  [
    "best and worst",
    "user,item1,item2,item3,item4,best,worst\nu,a,b,c,d,2,1",
    ["b > a c d", "c > a", "d > a"],
  ],
  [
    "no task",
    "person,mode,choice,cost\np,bus,no,2\np,car,yes,9\np,bus,yes,3\np,car,no,8",
    ["car/9 > bus/2", "bus/3 > car/8"],
  ],
  [
    "dummies of one option",
    "user,task,chosen,b_1,b_2\nu,1,1,1,0\nu,1,0,0,1",
    ["true/false > false/true"],
  ],
  [
    "columns for best and worst",
    "user,task,item,best,worst\nu,1,a,0,1\nu,1,b,1,0\nu,1,c,0,0",
    ["b > c > a"],
  ],
  ["ranks", "user,task,item,rank\nu,1,a,2\nu,1,b,\nu,1,c,1", ["c > a", "a > b"]],
  ["a task left unanswered", "user,task,item,chosen\nu,1,a,\nu,1,b,\nu,2,a,1\nu,2,b,0", ["a > b"]],
  [
    "an option called none",
    "user,task,alt,chosen,x\nu,1,A,0,2\nu,1,B,0,3\nu,1,None,1,",
    ["none > 2 3"],
  ],
])("%s", (_, text, answers) => {
  expect(said(text)).toEqual(answers);
});

test("labels puts the options in the order in which choices count them", () => {
  const text = "id,choice,bus_cost,car_cost\n1,1,2,9\n1,2,3,8";
  expect(said(text)).toEqual(["bus/2 > car/9", "car/8 > bus/3"]);
  expect(said(text, { labels: ["car,bus"] })).toEqual(["car/9 > bus/2", "bus/3 > car/8"]);
});

test("a choice among many options is split, and the chosen one beats each of the rest once", () => {
  const rows = Array.from({ length: 25 }, (_, n) => `u,1,i${n},${+(n === 7)}`);
  const parts = said(["user,task,item,chosen", ...rows].join("\n")).map((each) =>
    each.split(" > "),
  );
  expect(parts.map(([winner]) => winner)).toEqual(["i7", "i7", "i7"]);
  expect(new Set(parts.flatMap(([, others]) => others.split(" "))).size).toBe(24);
});

test("equal votes with no voter each count, and name plain items", () => {
  const { respondents, items } = read("winner,loser\na,b\na,b\nc,a\n");
  expect(new Set(respondents.map(({ user }) => user)).size).toBe(3);
  expect(items.map(({ id }) => id).sort()).toEqual(["a", "b", "c"]);
});

test("the same tasks say the same, long or wide", async () => {
  const option = fc.tuple(fc.integer({ min: 40, max: 99 }), fc.constantFrom("oak", "elm"));
  const task = fc.record({
    options: fc.array(option, { minLength: 3, maxLength: 3 }),
    chosen: fc.nat(2),
  });
  await fc.assert(
    fc.property(fc.array(task), (some) => {
      const tasks = [
        {
          options: [
            [5, "oak"],
            [6, "elm"],
            [7, "oak"],
          ],
          chosen: 2,
        },
        ...some,
      ];
      const long = tasks.flatMap(({ options, chosen }, n) =>
        options.map((each, k) => `u,${n},${+(k === chosen)},${each}`),
      );
      const wide = tasks.map(({ options, chosen }) => `u,${chosen + 1},${options}`);
      const expected = said(["user,task,chosen,price,wood", ...long].join("\n"));
      expect(
        said(["user,choice,price1,wood1,price2,wood2,price3,wood3", ...wide].join("\n")),
      ).toEqual(expected);
    }),
    { seed: 6, numRuns: 40 },
  );
});

describe("ratings", () => {
  const RATINGS = "userId,movieId,rating,timestamp\n1,7,4.5,200\n1,9,0.5,100\n2,7,,50\n2,9,3,60\n";

  test("follow their times, on the scale that they show", () => {
    expect(said(RATINGS)).toEqual(["rating 9 0.5", "rating 7 4.5", "rating 9 3"]);
    const { answers, problemCounts } = read(RATINGS);
    expect([answers[0].scale, problemCounts.gap]).toEqual([[0.5, 5], 1]);
  });

  test.each([
    ["2023-12-20 08:00", "2024-01-02 09:00", "2024-01-02 10:00"],
    ["12/20/2023 8:00", "1/2/2024 9:00", "1/2/2024 10:00"],
    ["1/2/2024 12:30 AM", "1/2/2024 9:00 AM", "1/2/2024 1:00 PM"],
    ["20.12.2023 08:00", "02.01.2024 09:00", "02.01.2024 10:00"],
  ])("follow dates that are written as %s", (first, second, third) => {
    const text = `user,item,rating,date\n1,c,3,${third}\n1,a,1,${first}\n1,b,2,${second}\n`;
    expect(said(text)).toEqual(["rating a 1", "rating b 2", "rating c 3"]);
  });

  test("are held to a scale that is stated", () => {
    expect(read(RATINGS, { scale: "0,10" }).answers[0].scale).toEqual([0, 10]);
    const [{ message }] = readStudy(Buffer.from(RATINGS), { scale: "1,5" }).problems;
    expect(message).toMatch(/^row 3, column "rating": "0.5" is outside 1 to 5/);
  });

  test("of yes and no are likes", () => {
    expect(said("user,wine,liked\nu,a,yes\nu,b,no\n")).toEqual(["like a", "dislike b"]);
  });

  test("may be of options that a file describes", () => {
    expect(said("user,task,price,wood,rating\nu,1,5,oak,7\nu,2,9,elm,2\n")).toEqual([
      "rating 5/oak 7",
      "rating 9/elm 2",
    ]);
  });
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type FileModel, readStudy, type StudyOptions } from "../../lib/files/index.ts";
import { answerSchema } from "../../lib/stages/answer.ts";

const read = (lines: string[], options?: StudyOptions, model?: FileModel) =>
  readStudy(Buffer.from(lines.join("\n")), options, model);
const answersOf = (...given: Parameters<typeof read>) =>
  read(...given).respondents.flatMap(({ answers }) => answers);

const HEADER = "respondent,task,option,chosen,price,brand,age";
const ROWS = [
  "10,1,1,0,$5,acme,30",
  "10,1,2,1,$7,zenith,30",
  "9,10,1,1,$4,acme,41",
  "9,10,2,0,,acme,41",
  "9,2,1,0,$9,ACME,41",
  "9,2,2,1,$6,zenith,41",
];

test("each respondent gets their choices in the order of the tasks", () => {
  const { attributes, respondents, columns } = read([HEADER, ...ROWS], { study: "spring" });
  expect(attributes).toEqual([
    { name: "price", type: "number", unit: "$", range: [4, 9], step: 1 },
    { name: "brand", type: "category", values: ["acme", "zenith"] },
  ]);
  expect(columns[6]).toMatchObject({ role: "ignored", reason: "never differs within a task" });
  expect(respondents.map(({ user }) => user)).toEqual(["9", "10"]);
  expect(respondents[0].answers.map((answer) => answerSchema.parse(answer))).toEqual([
    {
      id: "spring:2",
      type: "choice",
      options: [{ values: { price: 9, brand: "acme" } }, { values: { price: 6, brand: "zenith" } }],
      chosen: 1,
    },
    {
      id: "spring:10",
      type: "choice",
      options: [
        { values: { price: 4, brand: "acme" } },
        { values: { brand: "acme" }, missing: ["price"] },
      ],
      chosen: 0,
    },
  ]);
});

test("the order of the rows changes nothing, not even an id", async () => {
  const expected = read([HEADER, ...ROWS]).respondents;
  await fc.assert(
    fc.property(fc.shuffledSubarray(ROWS, { minLength: ROWS.length }), (rows) => {
      expect(read([HEADER, ...rows]).respondents).toEqual(expected);
    }),
    { seed: 4 },
  );
});

test("two unnamed studies with the same numbers get different ids", () => {
  const other = ROWS.map((row) => row.replace("acme", "apex").replace("ACME", "apex"));
  const answers = [ROWS, other].flatMap((rows) => answersOf([HEADER, ...rows]));
  expect(new Set(answers.map(({ id }) => id)).size).toBe(6);
});

test.each<[string, StudyOptions?]>([
  ["Resp_ID,Question,Alt,Selected"],
  ["id,obsID,altID,choice"],
  ["user,choice id,Concept,picked"],
  ["who,when,where,won", { respondent: "who", task: "when", option: "where", chosen: "won" }],
])("the headers may be %s", (keys, options) => {
  const { respondents } = read([`${keys},price,brand,age`, ...ROWS], {
    ...options,
    userPrefix: "s",
  });
  const choices = respondents.map(({ user, answers }) => [user, ...answers.map((a) => a.chosen)]);
  expect(choices).toEqual([
    ["s9", 1, 0],
    ["s10", 1],
  ]);
});

test("a column that cannot be found names its option", () => {
  expect(() => read(["user,task,took,x", "a,1,1,2"])).toThrow(/^chosen: .*"took"/);
});

test.each([
  ["yes and no", ["no", "Yes", "TRUE", "false"]],
  ["a cross", ["", "X", "x", ""]],
  ["the option's number", ["2", "2", "1", "1"]],
])("the choice may be marked by %s", (_, marks) => {
  const rows = marks.map((mark, n) => `u,${n >> 1},${(n % 2) + 1},${mark},${n}`);
  const answers = answersOf(["user,task,option,chosen,x", ...rows]);
  expect(answers.map(({ chosen }) => chosen)).toEqual([1, 0]);
});

test.each([
  [["u,1,1,1,2", "u,1,2,1,3"], /^row 5: .* already has its choice in row 4/],
  [["u,1,1,1,2", "u,1,1,0,3"], /^row 5: .* has option "1" twice/],
  [["u,1,1,2,2", "u,1,2,1,3"], /^row 4, column "chosen": "2" is neither/],
  [[",1,1,1,2"], /^row 4, column "user": is empty/],
  [Array.from({ length: 201 }, (_, n) => `u,1,${n},${+!n},2`), /has 201 options/],
])("a faulty task is an error, and the rest are read: %#", (rows, message) => {
  const file = read(["user,task,option,chosen,x", "a,1,1,1,5", "a,1,2,0,6", ...rows]);
  expect(file.problems).toMatchObject([
    { severity: "error", message: expect.stringMatching(message) },
  ]);
  expect(file.respondents.map(({ user }) => user)).toEqual(["a"]);
});

const MODEL: FileModel = { attributes: [{ name: "mass", type: "number", unit: "kg" }] };

test("options may be the ids of catalog items", () => {
  const lines = ["user,task,item_id,chosen,age", "u,1,007,0,30", "u,1,b,1,30"];
  for (const model of [undefined, MODEL]) {
    expect(read(lines, {}, model).problems).toMatchObject([{ severity: "note", column: "age" }]);
    expect(answersOf(lines, {}, model)).toMatchObject([{ options: ["007", "b"], chosen: 1 }]);
  }
});

test("a model sets the units, and its contexts are read from columns", () => {
  const model = { ...MODEL, contexts: [{ name: "trip", values: ["work", "fun"] }] };
  const lines = ["user,task,item,chosen,Mass (g),Trip", "u,1,a,1,500,Fun", "u,1,b,0,1500,fun"];
  const [{ options, context }] = answersOf(lines, {}, model);
  expect(options).toEqual([
    { id: "a", values: { mass: 0.5 } },
    { id: "b", values: { mass: 1.5 } },
  ]);
  expect(context).toEqual({ trip: "fun" });
  const mixed = read(lines.with(2, "u,1,b,0,1500,work"), {}, model);
  expect(mixed.problems[0].message).toMatch(/^row 2, column "trip": is a context/);
});

// The columns that say who saw what in which task, and what they answered.
import type { FileModel } from "../columns/plan.ts";
import type { Sheet } from "../columns/sheet.ts";
import type { StudyOptions } from "../options.ts";
import { type Column, nameKey } from "../table/names.ts";
import { findColumn, type Table } from "../table/table.ts";

/** In order of preference. These number things, and so may end in "id" or "no". */
const NUMBERED = {
  respondent:
    "respondent resp sysresp participant subject user person individual responseid caseid id customer voter rater judge household",
  task: "task choicetask question qid ques set choiceset scenario situation obs observation chid choiceid choicesituation trial round contest case",
  option: "option alt alternative concept profile position mode",
  item: "item sku productid",
};
const PLAIN = {
  chosen:
    "chosen choice selected picked response answer best most winner preferred decision depvar res y",
  worst: "worst least",
  rank: "rank ranking",
  rating: "rating bookrating stars score value liked like vote",
  available: "available avail av availability",
  none: "nochoice none optout nonealt noneoption outsidegood",
  time: "timestamp answeredat ratedat createdat date time",
};
const SUFFIXES = ["", "id", "no", "num", "number"];

export type Key = keyof typeof NUMBERED | keyof typeof PLAIN;
export type Keys = Partial<Record<Key, Column>>;

const HEADERS = Object.entries({ ...NUMBERED, ...PLAIN }).map(([key, spellings]) => {
  const suffixes = key in NUMBERED ? SUFFIXES : [""];
  const headers = spellings.split(" ").flatMap((each) => suffixes.map((suffix) => each + suffix));
  return [key as Key, headers] as const;
});

const DESIGN_HEADER =
  /(?:^| )u?id$|^(?:version|block|order|row|rownames|seq|position|intercept|alt|option|profile|concept|choice|chosen|selected)$|^(?:sys|asc)\b/;
const NUMBERED_HEADER = new RegExp(
  `^(?:${Object.values(NUMBERED).join(" ").replaceAll(" ", "|")})(?:${SUFFIXES.slice(1).join("|")})$`,
);

/** Whether a column that is no key still only keeps the study's books. */
export function isBookkeeping({ words, header }: Column): boolean {
  return DESIGN_HEADER.test(words) || NUMBERED_HEADER.test(nameKey(header));
}

/** Ratings name their item by whatever is rated: `movieId`, `ISBN`, `wine`. */
function findRated({ columns }: Table, keys: Keys): Column | undefined {
  const rest = columns.filter((column) => column.header && !Object.values(keys).includes(column));
  return rest.find(({ words }) => / id$/.test(words)) ?? (rest.length === 1 ? rest[0] : undefined);
}

export function findKeys(
  table: Table,
  options: StudyOptions = {},
  model?: FileModel,
  listed?: Sheet["listed"],
): Keys {
  const stated: Partial<Record<Key, unknown>> = options;
  const keys: Keys = {};
  for (const [key] of HEADERS) {
    if (typeof stated[key] === "string") keys[key] = findColumn(table, stated[key], key);
  }
  const attributes = new Set(model?.attributes.map(({ name }) => nameKey(name)));
  for (const [key, headers] of HEADERS) {
    const isAnswered = keys.chosen ?? keys.rank ?? (options.rating && keys.rating);
    if (keys[key] || (isAnswered && ["chosen", "rank", "rating"].includes(key))) continue;
    if (key === "time" && !keys.rating) continue;
    // Labelled options are an attribute too, and a catalog may have a "rating" of its own.
    const isFree = (column: Column): boolean =>
      !Object.values(keys).includes(column) &&
      (key === "option" ? listed?.get(column) !== "ignore" : !listed?.has(column)) &&
      (key === "option" || key === "rating" || !attributes.has(nameKey(column.name)));
    const free = new Map(
      table.columns
        .filter(isFree)
        .reverse()
        .map((each) => [nameKey(each.header), each]),
    );
    // Two options of one task may share a mode, so it only serves where nothing else divides the rows.
    if (keys.task) free.delete("mode");
    const column = headers.map((header) => free.get(header)).find(Boolean);
    if (column) keys[key] = column;
  }
  const rated = keys.rating && !keys.item && !keys.task ? findRated(table, keys) : undefined;
  return rated ? { ...keys, item: rated } : keys;
}

export function hasLoser({ columns }: Table): boolean {
  return columns.some(({ words }) => /\bloser\b/.test(words));
}

export function looksLikeStudy(table: Table): boolean {
  const { respondent, task, option, item, chosen, rating } = findKeys(table);
  const isPerson = respondent && respondent.words !== "id";
  const isChoice = chosen && chosen.words !== "y" && (respondent ?? task ?? option);
  return Boolean(isChoice || hasLoser(table) || (isPerson && item && rating));
}

// The columns that identify and present an item: its id, name, picture and link.
import { Problem } from "../../problem.ts";
import type { FileModel } from "../columns/plan.ts";
import {
  DISTINCT_SHARE,
  GROUP_HEADER,
  holdsDates,
  holdsLists,
  holdsNumbers,
  LINK,
} from "../columns/propose.ts";
import type { Sheet } from "../columns/sheet.ts";
import { distinctShare, mostly, type Survey } from "../columns/survey.ts";
import type { CatalogOptions } from "../options.ts";
import { type Column, nameKey } from "../table/names.ts";
import { findColumn } from "../table/table.ts";

export type Labels = Record<"id" | "name" | "picture" | "link", Column | undefined>;

/** Each list is in order of preference. */
const ID_HEADERS = ["id", "itemid", "productid", "sku"];
const NAME_HEADERS = ["name", "itemname", "productname", "title", "producttitle", "displayname"];
const LINK_HEADERS = ["link", "url", "producturl", "productlink", "page", "website"];
const LIKELY_ID = / id$|^(?:item|product|part|article) (?:number|no|code)$/;
const CODE = /\b(?:id|sku|code|key|slug|handle|number|no)$/;
const LIKELY_NAME =
  /^(?:item|product|model|label|address|(?:model|full|track|song|movie|book|game) (?:name|title))$/;
const PICTURE_HEADER = /\b(?:picture|photo|image|img|thumbnail|poster|cover|icon)s?\b/;
const PICTURE = /^data:image\/|\.(?:jpe?g|png|webp|gif|avif|svg)(?:$|[?"'\]])/i;
/** Every user is shown what is found here, so nothing is guessed about other people. */
const PRIVATE =
  /\b(?:supplier|vendor|seller|owner|host|agent|customer|user|contact|e ?mail|admin|internal|private|notes?|comments?)\b/;
const UNLIKE_NAMES = /^(?:\S+@\S+|[\d\s+()-]+|.{200,})$/s;
/** With more repeats than this leaves, equal names are different things, and must not replace each other. */
const ID_SHARE = 0.5;

function isDistinct(survey: Survey): boolean {
  return distinctShare(survey) > DISTINCT_SHARE;
}

function isAmount(survey: Survey): boolean {
  return (holdsNumbers(survey) || holdsDates(survey)) && !CODE.test(survey.column.words);
}

function isText(survey: Survey): boolean {
  const isOther = mostly(survey, LINK) || mostly(survey, UNLIKE_NAMES);
  const isCode = CODE.test(survey.column.words);
  return !isOther && !isCode && !isAmount(survey) && survey.booleans < survey.filled;
}

function headed(surveys: readonly Survey[], headers: readonly string[]): Survey[] {
  return headers.flatMap((key) => surveys.filter(({ column }) => nameKey(column.header) === key));
}

/** Without a telling header, the name is the first text that tells rows apart, before any amount. */
function guessName(shown: readonly Survey[], all: readonly Survey[]): Survey | undefined {
  // The first column may only number the rows.
  const amount = all.slice(1).find(isAmount)?.column.index ?? Infinity;
  // Items with no id of their own need a name more, and it may then come from anywhere.
  const end = all.some(({ column }) => CODE.test(column.words)) ? amount : Infinity;
  const groups = (each: Survey): boolean =>
    GROUP_HEADER.test(each.column.words) || holdsLists(each);
  const texts = shown.filter(isText);
  return (
    headed(shown, NAME_HEADERS)[0] ??
    texts.find(({ column }) => LIKELY_NAME.test(column.words)) ??
    texts.find(
      (each) =>
        each.column.index < end && (all.length === 1 || (isDistinct(each) && !groups(each))),
    )
  );
}

function guessId(free: readonly Survey[], name: Column | undefined): Survey | undefined {
  const named = free.filter(({ column }) => column === name);
  const isTitled = headed(named, NAME_HEADERS).length > 0;
  const floor = Math.min(DISTINCT_SHARE, ...named.map(distinctShare));
  const opening = free.filter(({ column }) => column.index < 2 || free.length === 1);
  const codes = [
    ...free.filter(({ column }) => LIKELY_ID.test(column.words)),
    ...(isTitled ? [] : opening.filter(({ column }) => CODE.test(column.words))),
  ];
  return [
    ...headed(free, ID_HEADERS),
    ...codes.filter((each) => distinctShare(each) >= floor),
    ...named.filter((each) => isTitled || isDistinct(each)),
    // Pictures alone are a catalog too.
    ...(free.length === 1 ? free.filter((each) => mostly(each, LINK)) : []),
  ].find((each) => distinctShare(each) > ID_SHARE);
}

export function findLabels(
  { table, surveys, listed }: Sheet,
  options: CatalogOptions,
  model?: FileModel,
): Labels {
  if (options.id && options.generateIds) {
    throw new Problem("invalid", 'cannot go with "id"', ["generateIds"]);
  }
  const pick = (key: keyof Labels, guess: Survey | undefined): Column | undefined =>
    options[key] ? findColumn(table, options[key], key) : guess?.column;
  const attributes = new Set(model?.attributes.map(({ name }) => nameKey(name)));
  const shown = surveys.filter(
    ({ column, filled }) =>
      filled > 0 && listed.get(column) !== "ignore" && !PRIVATE.test(column.words),
  );
  const isFree = ({ column }: Survey): boolean =>
    !listed.has(column) && !attributes.has(nameKey(column.name));
  const mayName = (each: Survey): boolean =>
    isFree(each) || listed.get(each.column) === "meta" || LIKELY_NAME.test(each.column.words);
  const isPicture = (each: Survey): boolean =>
    mostly(each, PICTURE) || (PICTURE_HEADER.test(each.column.words) && mostly(each, LINK));
  const pictures = shown.filter(isPicture);
  const links = shown.filter((each) => mostly(each, LINK) && !isPicture(each) && isFree(each));
  const name = pick("name", guessName(shown.filter(mayName), surveys));
  return {
    id: options.generateIds ? undefined : pick("id", guessId(shown.filter(isFree), name)),
    name,
    picture: pick("picture", pictures.find((each) => !mostly(each, /^\[/)) ?? pictures[0]),
    link: pick("link", headed(links, LINK_HEADERS)[0] ?? links.find(isDistinct)),
  };
}

/** A name that mostly repeats, such as a car's model, also says something about the item. */
export function isOnlyName({ surveys, listed }: Sheet, name: Column): boolean {
  const survey = surveys[name.index];
  return !listed.has(name) && (headed([survey], NAME_HEADERS).length > 0 || isDistinct(survey));
}

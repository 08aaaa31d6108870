import { LIMITS } from "../../limits.ts";
import { quote } from "../../problem.ts";
import { parseDate } from "../cells/dates.ts";
import { type Decimal, parseNumber } from "../cells/numbers.ts";
import { currencyOf, findConversion, normalizeUnit } from "../cells/units.ts";
import type { TableOptions } from "../options.ts";
import type { ProblemLog } from "../problems.ts";
import { labelOf } from "../table/names.ts";
import { commonest, type Survey } from "./survey.ts";

/** Why a cell cannot be read, and the mend. */
export interface Refusal {
  readonly refused: string;
  /** Set where the cell has a value that only an option can settle, so that it is no gap. */
  readonly isFatal?: boolean;
}

interface Units {
  /** What the values are given in. */
  readonly unit: string | undefined;
  /** What a number with no unit of its own is in. */
  readonly implied: string | undefined;
}

/** One "1TB" among 256 and 512 does not make them terabytes, but one "$" makes the rest dollars. */
export function unitsOf({ column, units, bare }: Survey, wanted?: string): Units {
  const [usual, count = 0] = commonest(units) ?? [];
  const speaksForAll = usual && (count > bare || currencyOf(usual)) ? usual : undefined;
  const implied = units.size > 1 ? undefined : (speaksForAll ?? wanted);
  return { unit: wanted ?? column.unit ?? speaksForAll, implied: column.unit ?? implied };
}

/** How far a bare number may lie from those with a unit, and still be taken to share it. */
const IN_LINE = 10;

/** As 512 is among 8GB and 16GB. */
function isOutOfLine({ column, units, bare, measured }: Survey, value: number): boolean {
  if (column.unit || units.size !== 1 || value === 0) return false;
  const [[unit, count]] = units;
  const [least, most] = measured;
  const size = Math.abs(value);
  return count > bare && !currencyOf(unit) && (size < least / IN_LINE || size > most * IN_LINE);
}

/** The separator that most of a column's numbers show, if any do. */
function ownDecimal({ decimals: { point, comma } }: Survey): Decimal | undefined {
  if (point + comma === 0) return undefined;
  return point >= comma ? "point" : "comma";
}

/** The separator of all the columns that show one. It settles those that do not. */
export function sharedDecimal(surveys: readonly Survey[]): Decimal | undefined {
  const shown = new Set(surveys.flatMap((survey) => ownDecimal(survey) ?? []));
  return shown.size === 1 ? [...shown][0] : undefined;
}

export interface Habits extends Pick<TableOptions, "decimal" | "dates"> {
  readonly shared: Decimal | undefined;
  /** Spreadsheets separate cells by commas only where the decimal separator is a point. */
  readonly hasCommas: boolean;
}

/** Where no number of the column shows its separator, as 1,234 does not. */
function guessDecimal(survey: Survey, { shared, hasCommas }: Habits): Decimal | undefined {
  const currency = currencyOf(unitsOf(survey).unit ?? "");
  const asThousands = survey.unclear === "," ? "point" : "comma";
  if (/^[$£]$/.test(currency ?? "")) return "point";
  if (survey.hasHundreds) return asThousands;
  return shared ?? (currency ? asThousands : hasCommas ? "point" : undefined);
}

export function createDateReader(
  { column, dates }: Survey,
  habits: Pick<Habits, "dates" | "hasCommas">,
  log: ProblemLog,
): (text: string) => number | Refusal {
  const isShown = dates.dmy + dates.mdy > 0;
  const order =
    habits.dates ?? ((isShown ? dates.mdy > dates.dmy : habits.hasCommas) ? "mdy" : "dmy");
  if (!habits.dates && !isShown && dates.unclear > 0) {
    const detail = `was read with the ${order === "dmy" ? "day" : "month"} first; if that is wrong, set "dates"`;
    log.add("note", { column: labelOf(column) }, detail);
  }
  return (text) => {
    const years = /^\d{4}$/.test(text) ? Number(text) : parseDate(text)?.[order];
    return years || { refused: "is not a date like the rest" };
  };
}

export function createNumberReader(
  survey: Survey,
  modelUnit: string | undefined,
  habits: Habits,
  log: ProblemLog,
): (text: string) => number | Refusal {
  const known = habits.decimal ?? ownDecimal(survey);
  const decimal = known ?? guessDecimal(survey, habits);
  if (!known && decimal && survey.unclear && decimal !== habits.shared) {
    const detail = `was read with a decimal ${decimal}; if that is wrong, set "decimal"`;
    log.add("note", { column: labelOf(survey.column) }, detail);
  }
  const { unit, implied } = unitsOf(survey, modelUnit && normalizeUnit(modelUnit));
  const sources = [...survey.units.keys(), ...(implied ? [implied] : [])];
  const conversions = new Map(sources.map((from) => [from, unit && findConversion(from, unit)]));
  const inHeader = `name the unit in the header, as in ${quote(`${survey.column.stem} (${unit ?? sources[0]})`)}`;

  const inUnit = (value: number, from: string | undefined): number | Refusal => {
    if (!from && (!unit || value === 0)) return value;
    if (!from)
      return { refused: `has no unit, and the column has several; add it, or ${inHeader}` };
    if (!unit) return { refused: `has a unit, and most of the column has none; ${inHeader}` };
    const conversion = conversions.get(from);
    if (conversion) return conversion(value);
    return { refused: `is in ${from}, which cannot be converted to ${unit}; write it in ${unit}` };
  };

  return (text) => {
    const number = parseNumber(text);
    if (!number) return { refused: "is not a number" };
    if (!decimal && number.point !== number.comma) {
      return {
        refused: `may be ${number.point} or ${number.comma}; set "decimal" to point or comma`,
        isFatal: true,
      };
    }
    const written = number[decimal ?? "point"];
    if (Number.isNaN(written)) {
      const refused = `does not fit the column's decimal ${decimal}; write it like the rest`;
      return { refused, isFatal: habits.decimal !== undefined };
    }
    if (!number.unit && isOutOfLine(survey, written))
      return {
        refused: `has no unit, and is far from those that have one; add it, or ${inHeader}`,
      };
    const value = inUnit(written, number.unit ?? implied);
    if (typeof value !== "number" || Math.abs(value) <= LIMITS.magnitude) return value;
    return { refused: `is beyond ±${LIMITS.magnitude.toExponential()}; use a larger unit` };
  };
}

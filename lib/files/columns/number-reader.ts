import { LIMITS } from "../../limits.ts";
import { quote } from "../../problem.ts";
import { type Decimal, parseNumber } from "../cells/numbers.ts";
import { currencyOf, findConversion, normalizeUnit } from "../cells/units.ts";
import { commonest, type Survey } from "./survey.ts";

/** Why a cell cannot be read, and the mend. */
export interface Refusal {
  readonly refused: string;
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

export interface Decimals {
  readonly stated: Decimal | undefined;
  readonly shared: Decimal | undefined;
}

export function createNumberReader(
  survey: Survey,
  modelUnit: string | undefined,
  { stated, shared }: Decimals,
): (text: string) => number | Refusal {
  const decimal = stated ?? ownDecimal(survey) ?? shared;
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
    if (!number) {
      return { refused: 'is not a number; correct it, or list it in "missing" if it is a gap' };
    }
    if (!decimal && number.point !== number.comma) {
      return {
        refused: `may be ${number.point} or ${number.comma}; set "decimal" to point or comma`,
      };
    }
    const written = number[decimal ?? "point"];
    if (Number.isNaN(written)) {
      return { refused: `does not fit the column's decimal ${decimal}; write it like the rest` };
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

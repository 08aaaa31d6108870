import { convert, type Unit } from "convert";

const CURRENCY_SIGN = /^[A-Z]{0,2}\p{Sc}$/u;
const CURRENCY_WORDS = new Set([...Intl.supportedValuesOf("currency"), "kr", "zł", "Kč", "Rs"]);

/** Each unit, and then what people type for it. These match in any case: "8gb" means no gigabits. */
const SPELLINGS = [
  "$ usd us$ dollar dollars",
  "€ eur euro euros",
  "£ gbp",
  "CHF fr",
  "% percent pct",
  "kB",
  "MB",
  "GB",
  "TB",
  "kg kgs kilo kilos kilogram kilograms",
  "g gr gram grams",
  "lb lbs",
  "oz",
  "mm",
  "cm",
  "km kms",
  'in inch inches " ″',
  "ft",
  "ft² sqft sq.ft",
  "m² sqm sq.m m2",
  "ml",
  "l ltr litre litres liter liters",
  "s sec secs second seconds",
  "min mins minute minutes",
  "h hr hrs hour hours",
  "year years yr yrs",
  "Hz",
  "MHz",
  "GHz",
  "W",
  "kW",
  "Wh",
  "kWh",
  "°C ℃",
  "°F ℉",
  "mAh",
  "km/h kph",
  "mph",
  "mpg",
  "rpm",
  "dB",
  "MP",
  "px",
  "kbps",
  "Mbps",
  "Gbps",
];
const USUAL = new Map(
  SPELLINGS.flatMap((line) => {
    const spellings = line.split(" ");
    return spellings.map((spelling) => [spelling.toLowerCase(), spellings[0]] as const);
  }),
);

/** In a rate, people do mean the case: MBps is eight times Mbps. */
const BYTE_RATE = /^([kKMG])B(?:ps|\/s)$/;
const DATA_RATE = /^([kMG])(?:(b)ps|(b|B)\/s)$/;

/** Conversion leaves noise in the last digits, as in 953.5999999999997 °F. */
const SIGNIFICANT_DIGITS = 12;

export function normalizeUnit(written: string): string {
  const bare = written.replace(/\.$/, "").replace(/^(sq\.?) /i, "$1");
  const prefix = BYTE_RATE.exec(bare)?.[1];
  if (prefix) return `${prefix.replace("K", "k")}B/s`;
  // "5G" is a network, and "8G" of memory weighs nothing.
  return bare === "G" ? bare : (USUAL.get(bare.toLowerCase()) ?? bare);
}

export function currencyOf(written: string): string | undefined {
  const unit = normalizeUnit(written);
  return CURRENCY_SIGN.test(unit) || CURRENCY_WORDS.has(unit) ? unit : undefined;
}

function isMeasure(unit: string): unit is Unit {
  try {
    return Number.isFinite(convert(1, unit as "m").to(unit as "m"));
  } catch {
    return false;
  }
}

/** Tells the unit of "Weight (kg)" from the remark of "Price (new)". */
export function knownUnit(written: string): string | undefined {
  const unit = normalizeUnit(written);
  const isListed = USUAL.has(unit.toLowerCase()) || DATA_RATE.test(unit);
  return isListed || currencyOf(unit) || isMeasure(unit) ? unit : undefined;
}

function singular(unit: string): string {
  return unit.toLowerCase().replace(/(?<=..)s$/, "");
}

type Conversion = (value: number) => number;

/** Undefined where no fixed rate leads from one to the other, as between currencies. */
export function findConversion(from: string, to: string): Conversion | undefined {
  if (DATA_RATE.test(from) && DATA_RATE.test(to)) {
    return findConversion(from.replace(DATA_RATE, "$1$2$3"), to.replace(DATA_RATE, "$1$2$3"));
  }
  // Case tells mW from MW, but not "Cores" from "core".
  const isSame = isMeasure(from) && isMeasure(to) ? from === to : singular(from) === singular(to);
  if (isSame) return (value) => value;
  const conversion: Conversion = (value) =>
    Number(
      convert(value, from as "m")
        .to(to as "m")
        .toPrecision(SIGNIFICANT_DIGITS),
    );
  try {
    return Number.isFinite(conversion(1)) ? conversion : undefined;
  } catch {
    return undefined;
  }
}

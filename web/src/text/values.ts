import type { InlineOption, Model } from "../../../lib/client/index.ts";
import { toWords } from "./names.ts";
import { formatAmount, formatMoney, formatNumber, isCurrency } from "./numbers.ts";

export type Attribute = Model["attributes"][number];
export type Value = NonNullable<InlineOption["values"][string]>;
type Valued = Partial<InlineOption>;

export function readValue(option: Valued, attribute: Attribute): Value | undefined {
  const { name } = attribute;
  if (option.missing?.includes(name)) return undefined;
  const { values = {} } = option;
  return Object.hasOwn(values, name) ? (values[name] ?? undefined) : attribute.default;
}

export function formatValue(value: Value | undefined, attribute: Attribute): string {
  if (value === undefined) return "Unknown";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "string") return toWords(value);
  if (Array.isArray(value)) return value.map(toWords).join(", ") || "None";
  const unit = attribute.type === "number" ? attribute.unit : undefined;
  if (!unit) return formatAmount(value);
  if (/^\p{Sc}$/u.test(unit))
    return `${value < 0 ? "-" : ""}${unit}${formatNumber(Math.abs(value)).replace(/\.\d$/, "$&0")}`;
  if (isCurrency(unit)) return formatMoney(value, unit);
  return `${formatAmount(value)}${unit === "%" ? "" : " "}${unit}`;
}

/** Of a category's values, in a summary. */
const LISTED = 8;

/** The values that an attribute takes, in a few words. */
export function summarize(attribute: Attribute): string {
  if (attribute.type === "boolean") return "Yes or no";
  if (attribute.type === "tags") return "Any tags";
  if (attribute.type === "number")
    return (
      attribute.range?.map((end) => formatValue(Number(end), attribute)).join(" to ") ??
      "Any number"
    );
  const { values } = attribute;
  if (!values) return "Any text";
  const more = values.length > LISTED ? ` and ${values.length - LISTED} more` : "";
  return values.slice(0, LISTED).join(", ") + more;
}

/** Whether an option is the best of those shown, where the model says which end is better. */
export function leads(option: Valued, all: Valued[], attribute: Attribute): boolean {
  if (!attribute.better) return false;
  const merit = (each: Valued): number => {
    const value = readValue(each, attribute);
    if (value === undefined) return Number.NaN;
    const level =
      attribute.type === "category" ? (attribute.values ?? []).indexOf(String(value)) : +value;
    return attribute.better === "higher" ? level : -level;
  };
  const [own, merits] = [merit(option), all.map(merit)];
  return merits.some((other) => other < own) && !merits.some((other) => other > own);
}

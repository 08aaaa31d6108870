const PLAIN = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const SMALL = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));

export function formatNumber(value: number): string {
  return (Math.abs(value) < 1 ? SMALL : PLAIN).format(value);
}

/** As a value of an attribute, which with four digits may be a year. */
export function formatAmount(value: number): string {
  return Math.abs(value) < 10_000 ? formatNumber(value).replace(",", "") : formatNumber(value);
}

export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatPercent(share: number): string {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
}

export function isCurrency(code: string): boolean {
  return CURRENCIES.has(code);
}

/** An operator may bill in a unit of their own, such as credits. */
export function formatMoney(amount: number, currency: string): string {
  if (!isCurrency(currency.toUpperCase())) return `${formatNumber(amount)} ${currency}`;
  // A few answers cost a fraction of a cent, which must not read as free.
  const maximumFractionDigits = Math.abs(amount) < 1 ? 4 : 3;
  return amount.toLocaleString("en", {
    style: "currency",
    currency,
    maximumFractionDigits,
    trailingZeroDisplay: "stripIfInteger",
  });
}

export function formatDay(time: string): string {
  return new Date(time).toLocaleDateString("en", { dateStyle: "medium", timeZone: "UTC" });
}

/** A share of a track, as a CSS length. */
export function toLength(share: number): string {
  return `${100 * Math.min(1, Math.max(0, share))}%`;
}

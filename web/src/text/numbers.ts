const PLAIN = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const SMALL = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function formatNumber(value: number): string {
  return (Math.abs(value) < 1 ? SMALL : PLAIN).format(value);
}

export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatPercent(share: number): string {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
}

export function formatMoney(amount: number, currency: string): string {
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

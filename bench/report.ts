import { cpus } from "node:os";

export function quantile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((left, right) => (left === right ? 0 : left - right));
  return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))];
}

export function mean(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0) / values.length;
}

export function standardError(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

export function printMachine(): void {
  console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
}

/** As Markdown, ready for docs/benchmarks.md. */
export function printTable(
  title: string,
  header: readonly string[],
  rows: readonly (readonly unknown[])[],
): void {
  const lines = [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
  console.log(`\n${title}\n\n${lines.join("\n")}`);
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function getPercentile(values: number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))] ?? Number.NaN;
}

export const getMedian = (values: number[]): number => getPercentile(values, 0.5);

export const createArray = <T>(count: number, createItem: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => createItem(index));

export async function measureMs(callback: () => unknown): Promise<number> {
  const startTime = performance.now();
  await callback();
  return performance.now() - startTime;
}

/** Formats to three significant figures, or as an integer if `value` is at least 100. */
export function formatNumber(value: number): string {
  return (value >= 100 ? Math.round(value) : Number(value.toPrecision(3))).toLocaleString("en", {
    maximumFractionDigits: 4,
  });
}

export function printTable([header = [], ...rows]: string[][]): void {
  for (const row of [header, header.map(() => "---"), ...rows])
    console.log(`| ${row.join(" | ")} |`);
  console.log();
}

import type { Spending } from "@/lib/prices/cost";
import { addCounted, type Counted, countedAt } from "@/lib/stats/weights";
import { TALLIED_COLUMNS } from "./changes";

type OfOneWeight = Spending & Counted & { bucket: Date; weight: number | null };

/** Multiplies tallies by their weights, in place, and adds up those that differed by nothing else. */
export function weigh<Row extends OfOneWeight>(tallies: Row[], by: readonly (keyof Row)[]): Row[] {
  if (!tallies.some(({ weight }) => weight)) return tallies;
  const merged = new Map<string, Row>();
  for (const tally of tallies) {
    const { count, weight } = tally;
    if (weight) {
      Object.assign(tally, countedAt(weight, count));
      for (const column of TALLIED_COLUMNS) tally[column] *= weight;
    }
    const key = JSON.stringify([+tally.bucket, ...by.map((column) => tally[column])]);
    const sum = merged.get(key);
    if (sum) {
      addCounted(sum, tally);
      for (const column of TALLIED_COLUMNS) sum[column] += tally[column];
    } else merged.set(key, tally);
  }
  return [...merged.values()];
}

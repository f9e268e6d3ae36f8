import { setTimeout as sleep } from "node:timers/promises";
import { figure } from "../scale/report";
import type { BenchTarget } from "../scale/target";

/** Longer than the Collector's longest pause between tries. */
const PATIENCE_MS = 60_000;

/** Prints a figure beside what it must be. The run fails if it is anything else. */
export function check(name: string, found: number, wanted: number): void {
  figure(`${name} (goal: ${wanted.toLocaleString("en-US")})`, found);
  if (found !== wanted) process.exitCode = 1;
}

/** Waits until `count` reaches the goal or stands still for long, and gives its last value. */
export async function reaching(goal: number, count: () => Promise<number>): Promise<number> {
  let [last, movedAt] = [0, Date.now()];
  while (last < goal && Date.now() - movedAt < PATIENCE_MS) {
    await sleep(500);
    const now = await count();
    if (now !== last) [last, movedAt] = [now, Date.now()];
  }
  return last;
}

export async function storedSpans({ db }: BenchTarget): Promise<number> {
  return (await db.writer`select count(*)::int as spans from spans`)[0].spans;
}

import { cpus, totalmem } from "node:os";
import { percentile, type Timing } from "./reads";

export function heading(text: string): void {
  console.log(`\n## ${text}`);
}

export function figure(name: string, value: number | string, digits = 0): void {
  const shown = typeof value === "string" ? value : value.toLocaleString("en-US", { maximumFractionDigits: digits });
  console.log(`${name.padEnd(58)} ${shown}`);
}

/** Prints the median, the p95 and the slowest request, and returns the p95. */
export function spread(name: string, timings: Timing[]): number {
  const [p50, p95, worst] = [0.5, 0.95, 1].map((share) => percentile(timings, share));
  const slowest = timings.find(({ ms }) => ms === worst)?.path;
  const [median, high, most] = [p50, p95, worst].map(Math.round);
  figure(`${name} (${timings.length} requests), ms`, `p50 ${median}, p95 ${high}, slowest ${most}: ${slowest}`);
  return p95;
}

/** Two figures, and the second as a multiple of the first. */
export function compared(name: string, first: number, second: number): void {
  const shown = (value: number): string =>
    value.toLocaleString("en-US", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
  figure(name, `${shown(first).padStart(8)} ${shown(second).padStart(8)}   × ${shown(second / first)}`);
}

export function machine(): string {
  return `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`;
}

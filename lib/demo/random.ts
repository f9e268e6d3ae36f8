import { createHash } from "node:crypto";

export type Weighted<Value> = readonly (readonly [Value, number])[];

/** A stream of numbers that depends on its seed alone: Marsaglia's xorshift128, started from the seed's hash. */
export class Random {
  private state: [number, number, number, number];

  constructor(seed: string) {
    const hash = createHash("sha256").update(seed).digest();
    this.state = [hash.readInt32LE(0), hash.readInt32LE(4), hash.readInt32LE(8), hash.readInt32LE(12)];
  }

  private word(): number {
    const [x, y, z, w] = this.state;
    const t = x ^ (x << 11);
    this.state = [y, z, w, w ^ (w >>> 19) ^ t ^ (t >>> 8)];
    return this.state[3] >>> 0;
  }

  /** Strictly between 0 and 1. */
  fraction(): number {
    return (this.word() + 0.5) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** Both ends included. */
  integer(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  /** Log-normal, as latencies and lengths are: most near the median, with a long tail above it. */
  around(median: number, spread = 0.35): number {
    const normal = Math.sqrt(-2 * Math.log(this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
    return median * Math.exp(spread * normal);
  }

  poisson(mean: number): number {
    let count = 0;
    for (let product = this.fraction(); product > Math.exp(-mean); product *= this.fraction()) count++;
    return count;
  }

  /** Each value with its own probability, and undefined for what is left of 1. */
  maybe<Value>(options: Weighted<Value>): Value | undefined {
    let left = this.fraction();
    for (const [value, probability] of options) {
      left -= probability;
      if (left < 0) return value;
    }
    return undefined;
  }

  hex(length: number): string {
    let text = "";
    while (text.length < length) text += this.word().toString(16).padStart(8, "0");
    return text.slice(0, length);
  }
}

import { gzipSync } from "node:zlib";
import { DAY_MS } from "@/lib/base/time";
import type { BenchTarget } from "./target";
import { INCIDENT, releaseOf } from "./traffic";

export interface Timing {
  path: string;
  ms: number;
}

export const FILTERS = [
  "",
  "outcome=ok",
  "outcome=truncated",
  "outcome=refusal",
  "outcome=stream_cut",
  "outcome=truncated,blocked,failed",
  "cause=rate_limit",
  "error_kind=auth",
  "model=model-4",
  "model=absent",
  "provider=openai",
  "service=service-3",
  "service=absent",
  "environment=production",
  `release=${releaseOf(5, Date.now() - 5 * DAY_MS)}`,
  "operation=POST /api/operation-42",
  "user=user-012345",
  "user=absent",
  "session=absent",
  "q=operation-17",
  "q=absent",
  "outcome=truncated&model=model-4",
  "outcome=refusal&service=service-3",
  "outcome=ok&provider=anthropic",
  `outcome=truncated&operation=POST /api/operation-${INCIDENT.operation}`,
  "outcome=blocked&environment=production",
  "service=service-3&model=model-2",
  "service=service-3&operation=POST /api/operation-42",
  "user=user-012345&outcome=truncated",
];

/** To the last byte, so a page includes the parts that stream in later. */
export async function timed({ url }: BenchTarget, path: string): Promise<Timing & { body: string }> {
  const began = performance.now();
  const response = await fetch(url + path);
  const body = await response.text();
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${body.slice(0, 200)}`);
  return { path, body, ms: performance.now() - began };
}

export async function timeEach(target: BenchTarget, paths: string[]): Promise<Timing[]> {
  const timings: Timing[] = [];
  for (const path of paths) {
    const { body: _, ...timing } = await timed(target, path);
    timings.push(timing);
  }
  return timings;
}

/** Every filter under every sort, over 7 days and 24 hours: the first page and the second, and a page days back. */
export async function timeLists(target: BenchTarget): Promise<Timing[]> {
  const timings: Timing[] = [];
  const daysBack = `time_desc_after_${Date.now() - 5 * DAY_MS}_${"0".repeat(32)}`;
  for (const filter of FILTERS) {
    for (const view of [
      "range=7d",
      "range=7d&sort=duration",
      "range=7d&sort=tokens",
      "range=24h",
      "range=24h&sort=duration",
    ]) {
      const path = `/api/v1/traces?${filter}&${view}`;
      const first = await timed(target, path);
      const cursors = [JSON.parse(first.body).next_cursor, view === "range=7d" && daysBack].filter(Boolean);
      timings.push(
        { path, ms: first.ms },
        ...(await timeEach(
          target,
          cursors.map((cursor) => `${path}&cursor=${cursor}`),
        )),
      );
    }
  }
  return timings;
}

export function percentile(timings: Timing[], share: number): number {
  return timings.map(({ ms }) => ms).sort((a, b) => a - b)[Math.ceil(timings.length * share) - 1];
}

/** Gzipped kilobytes of the scripts that a modern browser loads for a page. */
export async function scriptKilobytes(target: BenchTarget, path: string): Promise<number> {
  const { body } = await timed(target, path);
  const tags = (body.match(/<script[^>]* src="[^>]*>/g) ?? []).filter((tag) => !/nomodule/i.test(tag));
  let bytes = 0;
  for (const source of new Set(tags.map((tag) => tag.replace(/.* src="([^"]+)".*/, "$1")))) {
    bytes += gzipSync((await timed(target, source)).body).length;
  }
  return bytes / 1000;
}

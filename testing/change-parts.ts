import { MINUTE_MS } from "@/lib/base/time";
import { windowBetween } from "@/lib/changes/buckets";
import { type History, readHistory } from "@/lib/changes/history";
import { findRises, type Rise } from "@/lib/changes/rise";
import { type SampledCall, sampleCalls } from "@/lib/changes/sample";
import { parseFilter } from "@/lib/model/filter";
import { memorySource } from "./simulation/memory-source";
import type { SimulatedCall } from "./simulation/traffic";

const START_MS = Date.UTC(2026, 0, 5, 10);
const CALLS_A_MINUTE = 10;

export function atMinute(minute: number): number {
  return START_MS + minute * MINUTE_MS;
}

/** Told the minute of a call, and its place among that minute's ten. */
export type CallPlan = (minute: number, nth: number) => Partial<Omit<SimulatedCall, "route">> & { operation?: string };

/** An hour of evenly spaced calls, each by a user of its own, and what the first steps of the search make of it. */
export async function anHour(plan: CallPlan): Promise<{ history: History; rise?: Rise; sample: SampledCall[] }> {
  const calls = Array.from({ length: 60 * CALLS_A_MINUTE }, (_, at) => {
    const { operation = "summarize", ...own } = plan(Math.floor(at / CALLS_A_MINUTE), at % CALLS_A_MINUTE);
    return {
      startMs: START_MS + (at * MINUTE_MS) / CALLS_A_MINUTE,
      route: { service: "api", operation },
      ...{ environment: "production", release: "v1", promptVersion: "a", model: "gpt-4o", user: `user-${at}` },
      ...{ maxTokens: 1024, inputTokens: 500, bad: false, ...own },
    } as SimulatedCall;
  });
  const source = memorySource(calls);
  const history = await readHistory(source, windowBetween(START_MS, atMinute(60)));
  const horizon = { earliestOnsetMs: START_MS, earliestEndMs: START_MS };
  const [rise] = await findRises(source, history, parseFilter("outcome=truncated"), horizon);
  return { history, rise, sample: rise ? await sampleCalls(source, history, rise, history.cells) : [] };
}

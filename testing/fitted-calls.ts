import type { CallRecord } from "@/lib/causes/fit/types";
import { Random } from "@/lib/demo/random";
import { outcomeBits } from "@/lib/outcome/bits";
import type { Outcome } from "@/lib/outcome/names";

let made = 0;

/** A call in a trace of its own, a second after the one made before it. */
export function record(given: Partial<CallRecord> = {}, ...outcomes: Outcome[]): CallRecord {
  made++;
  return {
    traceId: `trace ${made}`,
    spanId: `span ${made}`,
    start: new Date(made * 1000),
    outcomes: outcomeBits(outcomes),
    impact: null,
    service: "docs",
    operation: "summarize",
    model: "gpt-4o",
    provider: "openai",
    release: "v1",
    promptVersion: null,
    user: null,
    limit: 1024,
    input: 900,
    output: 80,
    reasoning: null,
    askedForTool: false,
    finishRaw: null,
    blockSource: null,
    retryAfterMs: null,
    attempt: null,
    ...given,
  };
}

/** Calls whose answers would be about `median` tokens long, and are cut where they reach the limit. */
export function answers(
  count: number,
  median: number,
  given: Partial<CallRecord> = {},
  random = new Random(`${count} ${median}`),
): CallRecord[] {
  const limit = given.limit === undefined ? 1024 : (given.limit ?? Number.POSITIVE_INFINITY);
  return Array.from({ length: count }, () => {
    const wanted = Math.ceil(random.around(median, 0.4));
    return wanted < limit ? record({ ...given, output: wanted }) : record({ ...given, output: limit }, "truncated");
  });
}

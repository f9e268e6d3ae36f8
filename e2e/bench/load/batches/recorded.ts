import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { KEPT_RECORDINGS } from "@/testing/frameworks/recordings";
import { encodeMessage } from "../../scale/span-template";
import { SPANS_PER_BATCH } from "../../scale/traffic";

const RUNS = readdirSync(KEPT_RECORDINGS, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".json"))
  .map((file) => JSON.parse(readFileSync(path.join(KEPT_RECORDINGS, file), "utf8")).resourceSpans[0]);

/** The recorded run as a new trace that began a minute ago. */
function replayed({ resource, scopeSpans }): { spans: number; envelope: object } {
  const all = scopeSpans.flatMap(({ spans }) => spans);
  const traceIds = new Map(all.map(({ traceId }) => [traceId, randomBytes(16)]));
  const shift = BigInt(Date.now() - 60_000) * 1_000_000n - BigInt(all[0]?.startTimeUnixNano ?? 0);
  const moved = (nanos: string): string => String(BigInt(nanos) + shift);
  const again = (span): object => ({
    ...span,
    traceId: traceIds.get(span.traceId),
    spanId: Buffer.from(span.spanId, "hex"),
    parentSpanId: span.parentSpanId && Buffer.from(span.parentSpanId, "hex"),
    startTimeUnixNano: moved(span.startTimeUnixNano),
    endTimeUnixNano: moved(span.endTimeUnixNano),
  });
  const scopes = scopeSpans.map(({ scope, spans }) => ({ scope, spans: spans.map(again) }));
  return { spans: all.length, envelope: { resource, scopeSpans: scopes } };
}

/** Whole runs of real agent frameworks, with their messages, in batches of about 512 spans. */
export function recordedBatches(count: number): { bodies: Buffer[]; spans: number } {
  let [spans, next] = [0, 0];
  const bodies = Array.from({ length: count }, (_, batch) => {
    const resourceSpans: object[] = [];
    while (spans < (batch + 1) * SPANS_PER_BATCH) {
      const run = replayed(RUNS[next++ % RUNS.length]);
      spans += run.spans;
      resourceSpans.push(run.envelope);
    }
    return encodeMessage("TraceRequest", { resourceSpans });
  });
  return { bodies, spans };
}

import { randomUUID } from "node:crypto";
import { groupBy } from "@/lib/base/group-by";
import { decodeLogs, decodeSpans } from "@/lib/otlp/decode";
import type { Encoding, Signal } from "@/lib/otlp/types";
import { deriveTrace } from "@/lib/spans/derive-trace";
import { readLog } from "@/lib/spans/read-log";
import { readSpan } from "@/lib/spans/read-span";
import type { ContentPolicy, DerivedSpan, StoredLog, StoredSpan } from "@/lib/spans/types";

const STATUS_ERROR = 2;

/** Reads one run's exports as the server would, and keeps them in memory. */
export class Collector {
  readonly #policy: ContentPolicy = { captureContent: false, keptAttributes: [], hashKey: randomUUID() };
  readonly #spans = new Map<string, StoredSpan & { traceId: string }>();
  readonly #logs: (StoredLog & { traceId: string })[] = [];

  accept(signal: Signal, encoding: Encoding, body: Buffer): void {
    if (signal === "logs") {
      for (const log of decodeLogs([encoding, body]).records) {
        const reading = readLog(log, this.#policy);
        if (reading) this.#logs.push({ ...reading, traceId: log.traceId, spanId: log.spanId, timeUs: log.timeUs });
      }
      return;
    }
    for (const span of decodeSpans([encoding, body]).records) {
      const { traceId, spanId, parentSpanId, startUs, endUs } = span;
      const errored = span.statusCode === STATUS_ERROR;
      const reading = readSpan(span, this.#policy);
      this.#spans.set(traceId + spanId, { ...reading, traceId, spanId, parentSpanId, startUs, endUs, errored });
    }
  }

  derive(): DerivedSpan[] {
    const logs = groupBy(this.#logs, (log) => log.traceId);
    const traces = groupBy(this.#spans.values(), (span) => span.traceId);
    return [...traces].flatMap(([traceId, spans]) => deriveTrace(spans, logs.get(traceId) ?? []));
  }
}

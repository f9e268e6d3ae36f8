import { type Attributes, type Context, type Span, type SpanKind, type Tracer, trace } from "@opentelemetry/api";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-node";
import { version } from "../package.json";
import { labelsOf } from "./context";
import { hasProvider, isDisabled, preloadQueue, preloadTracer, SCOPE } from "./export";
import { shared } from "./shared";
import { warnOnce } from "./warn";

/** Looked up each time, since the application may register its provider at any point. */
function tracer(): Tracer {
  const theirs = trace.getTracer(SCOPE, version);
  if (!shared.preload) return theirs;
  preloadQueue();
  // Only the spans of OpenTelemetry's SDK 2 can be sent on. Without a provider there are none at all.
  return "instrumentationScope" in theirs ? theirs : preloadTracer();
}

export function startSpan(name: string, kind: SpanKind, attributes: Attributes, parent: Context): Span {
  const span = tracer().startSpan(name, { kind, attributes }, parent);
  const labels = labelsOf(parent);
  if (labels) span.setAttributes(labels);
  if (!span.isRecording() && !shared.preload && !hasProvider() && !isDisabled()) {
    warnOnce("Nothing is recorded: call setup() from lastword-sdk, or register an OpenTelemetry tracer provider.");
  }
  return span;
}

/** Vercel's set-up ends every open span as its request ends. The rest then goes on a copy inside, which counts with it. */
export function stillOpen(span: Span, inside: Context): Span {
  const { ended, name, kind, attributes, startTime } = span as unknown as Partial<ReadableSpan>;
  return ended && name ? tracer().startSpan(name, { kind, attributes, startTime }, inside) : span;
}

/** Under the preload a span reaches Lastword wherever else the application's provider sends it. */
export function endSpan(span: Span, endedAt?: number): void {
  const isForPreload = shared.preload && span.isRecording() && "instrumentationScope" in span;
  span.end(endedAt);
  if (isForPreload && !shared.queued.has(span)) preloadQueue().onEnd(span as unknown as ReadableSpan);
}

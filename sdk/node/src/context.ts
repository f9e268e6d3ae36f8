import {
  type Attributes,
  type Context,
  context,
  createContextKey,
  type Span,
  type SpanKind,
  trace,
} from "@opentelemetry/api";
import { version } from "../package.json";
import { warnOnce } from "./warn";

/** What the calls made inside belong to. Each is a filter in Lastword. Use ids, not names or addresses. */
export interface CallContext {
  session?: string;
  user?: string;
  promptVersion?: string;
}

const LABELS = createContextKey("lastword.labels");

export function labelled(parent: Context, { session, user, promptVersion }: CallContext, more?: Attributes): Context {
  const labels: Attributes = { ...(parent.getValue(LABELS) as Attributes | undefined), ...more };
  if (session !== undefined) labels["gen_ai.conversation.id"] = session;
  if (user !== undefined) labels["user.id"] = user;
  if (promptVersion !== undefined) labels["lastword.prompt_version"] = promptVersion;
  return parent.setValue(LABELS, labels);
}

/** Runs `work`, and puts the session, user and prompt version on every span that this SDK starts inside it. */
export function withContext<Result>(values: CallContext, work: () => Result): Result {
  return context.with(labelled(context.active(), values), work);
}

/** The tracer is looked up each time, since the application may register its provider after it wraps a client. */
export function startSpan(name: string, kind: SpanKind, attributes: Attributes, parent: Context): Span {
  const span = trace.getTracer("lastword-sdk", version).startSpan(name, { kind, attributes }, parent);
  const labels = parent.getValue(LABELS) as Attributes | undefined;
  if (labels) span.setAttributes(labels);
  if (!span.isRecording() && !hasProvider() && process.env.OTEL_SDK_DISABLED !== "true") {
    warnOnce("Nothing is recorded: call setup() from lastword-sdk, or register an OpenTelemetry tracer provider.");
  }
  return span;
}

export function hasProvider(): boolean {
  const global = trace.getTracerProvider() as { getDelegateTracer?(name: string): unknown };
  return global.getDelegateTracer === undefined || global.getDelegateTracer("lastword-sdk") !== undefined;
}

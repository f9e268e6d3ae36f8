import { isTransient } from "./failures";
import { type CallRequest, type ProviderReply, simulateReply } from "./provider";
import type { DemoAttributes, DemoSpan, Recorder } from "./recorder";
import type { DemoSender } from "./senders/gen-ai";

const MOST_ATTEMPTS = 3;

export function call(trace: Recorder, sender: DemoSender, request: CallRequest): ProviderReply {
  const reply = simulateReply(trace.random, request);
  trace.leaf(sender(request, reply), reply.durationMs);
  return reply;
}

/** Waits and tries again after a passing failure. The last try goes to `fallback`, if there is one. */
export function callWithRetries(
  trace: Recorder,
  sender: DemoSender,
  request: CallRequest,
  fallback?: CallRequest,
): ProviderReply {
  let reply = call(trace, sender, request);
  for (let attempt = 2; attempt <= MOST_ATTEMPTS; attempt++) {
    if (reply.ending !== "failed" || !isTransient(reply.failure)) break;
    trace.wait(reply.retryAfterMs ?? trace.random.around(200 * 2 ** attempt));
    reply = call(trace, sender, { ...((attempt === MOST_ATTEMPTS && fallback) || request), attempt });
  }
  return reply;
}

/** The root span of a request. Only a failure makes it a 502: every other bad ending goes out as a 200. */
export function handleRequest(
  trace: Recorder,
  name: string,
  attributes: DemoAttributes,
  work: () => ProviderReply | null,
): void {
  trace.span({ name, scope: "@opentelemetry/instrumentation-http", kind: "server", attributes }, (span) => {
    const reply = work();
    const failed = reply?.ending === "failed" && reply.failure.kind !== "cancelled";
    span.attributes = { ...attributes, "http.request.method": "POST", "http.response.status_code": failed ? 502 : 200 };
    if (failed) span.error = { type: "UpstreamError", message: "The model call failed" };
  });
}

export function consume(trace: Recorder, name: string, attributes: DemoAttributes, work: () => void): void {
  const messaging = { "messaging.system": "aws_sqs", "messaging.destination.name": name, ...attributes };
  trace.span({ name, scope: "worker", kind: "consumer", attributes: messaging }, work);
}

export function agent<Result>(trace: Recorder, name: string, identity: DemoAttributes, work: () => Result): Result {
  const attributes = { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name, ...identity };
  return trace.span({ name: `invoke_agent ${name}`, scope: "agents", kind: "internal", attributes }, work);
}

/** Runs the tool that a reply asked for, if it asked for one. */
export function runTool(trace: Recorder, reply: ProviderReply, work: (span: DemoSpan) => void): void {
  if (reply.ending === "failed" || !reply.toolCall) return;
  const { id, name } = reply.toolCall;
  const attributes = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, "gen_ai.tool.call.id": id };
  trace.span({ name: `execute_tool ${name}`, scope: "agents", kind: "internal", attributes }, work);
}

export function query(trace: Recorder, operation: string, table: string, medianMs = 6): void {
  const attributes = { "db.system.name": "postgresql", "db.operation.name": operation, "db.collection.name": table };
  trace.leaf(
    { name: `${operation} ${table}`, scope: "@opentelemetry/instrumentation-pg", kind: "client", attributes },
    trace.random.around(medianMs, 0.6),
  );
}

export function fetchFrom(trace: Recorder, host: string, status = 200): void {
  const attributes = { "http.request.method": "GET", "server.address": host, "http.response.status_code": status };
  const error = status >= 400 ? { type: "HttpError", message: `${host} answered ${status}` } : undefined;
  trace.leaf(
    { name: "GET", scope: "@opentelemetry/instrumentation-undici", kind: "client", attributes, error },
    trace.random.around(140, 0.6),
  );
}

export function tokens(trace: Recorder, median: number, spread?: number): number {
  return Math.ceil(trace.random.around(median, spread));
}

import { randomBytes } from "node:crypto";
import protobuf from "protobufjs";
import { DAY_MS } from "@/lib/base/time";
import { encodeMessage, keyValues, NUMBER_PLACEHOLDER, SpanTemplate, type TemplateValues } from "./span-template";

export const SPANS_PER_BATCH = 512;
const SPANS_PER_TRACE = 4;
const [SERVICES, OPERATIONS, MODELS, USERS] = [20, 200, 30, 100_000];

const ENDINGS: [ending: string, share: number][] = [
  ["length", 0.02],
  ["rate_limit", 0.01],
  ["content_filter", 0.003],
  ["unreported", 0.005],
  ["refusal", 0.0001],
];

/** The incident: for its last six hours, one operation has a lower limit and a third of its calls are cut off. */
export const INCIDENT = { operation: 7, hours: 6 };

const pick = (count: number): number => Math.floor(Math.random() * count);
const digits = (value: number, width: number): string => String(value).padStart(width, "0");
const templates = new Map<string, SpanTemplate>();

function template(key: string, make: () => SpanTemplate): SpanTemplate {
  if (!templates.has(key)) templates.set(key, make());
  return templates.get(key) as SpanTemplate;
}

function pickEnding(): string {
  let chance = Math.random();
  for (const [ending, share] of ENDINGS) {
    chance -= share;
    if (chance < 0) return ending;
  }
  return "stop";
}

function messages(ending: string): TemplateValues {
  const text = (length: number): object[] => [
    { type: "text", content: "Some words of a message. ".repeat(length / 25) },
  ];
  return {
    "gen_ai.input.messages": JSON.stringify([
      { role: "system", parts: text(1000) },
      { role: "user", parts: text(1000) },
    ]),
    "gen_ai.output.messages": JSON.stringify([{ role: "assistant", parts: text(1000), finish_reason: ending }]),
  };
}

function callTemplate(model: number, ending: string, limit: number, withMessages: boolean): SpanTemplate {
  const failed = ending === "rate_limit";
  const answer: TemplateValues = {
    "gen_ai.response.id": `chatcmpl-${"0".repeat(24)}`,
    "gen_ai.response.model": `model-${model}`,
    "gen_ai.usage.input_tokens": NUMBER_PLACEHOLDER,
    "gen_ai.usage.output_tokens": NUMBER_PLACEHOLDER,
    ...(ending !== "unreported" && { "gen_ai.response.finish_reasons": [ending] }),
    ...(withMessages && messages(ending)),
  };
  const attributes: TemplateValues = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": ["openai", "anthropic", "gcp.gemini"][model % 3],
    "gen_ai.request.model": `model-${model}`,
    "gen_ai.request.max_tokens": limit,
    "gen_ai.request.temperature": 0.2,
    "server.address": "models.example.com",
    "server.port": 443,
    ...(failed ? { "error.type": "RateLimitError" } : answer),
  };
  return new SpanTemplate(`chat model-${model}`, attributes, { error: failed ? "429 Rate limit reached" : "" });
}

function rootTemplate(operation: number): SpanTemplate {
  const route = `/api/operation-${operation}`;
  const attributes = {
    "http.request.method": "POST",
    "http.route": route,
    "http.response.status_code": 200,
    "url.scheme": "https",
    "user.id": "user-000000",
    "session.id": "session-0000000000",
  };
  return new SpanTemplate(`POST ${route}`, attributes, { root: true });
}

const QUERY = new SpanTemplate("SELECT documents", {
  "db.system.name": "postgresql",
  "db.operation.name": "SELECT",
  "db.collection.name": "documents",
  "db.query.text": "select body from documents where id = $1",
  "server.port": 5432,
});
const TOOL = new SpanTemplate("execute_tool search", {
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": "search",
  "gen_ai.tool.type": "function",
});

export interface TraceShape {
  withMessages?: boolean;
  /** Spans under the root. */
  children?: number;
}

/** Children first and the root last, as exporters send them. Half of the traces have one call and half have two. */
export function makeTrace(
  service: number,
  startMs: number,
  { withMessages = false, children = SPANS_PER_TRACE - 1 }: TraceShape = {},
): Buffer[] {
  const operation = service + SERVICES * pick(OPERATIONS / SERVICES);
  const inIncident = operation === INCIDENT.operation && startMs > Date.now() - INCIDENT.hours * 3_600_000;
  const limit = inIncident ? 256 : 2048;
  const random = randomBytes(24 + children * 20);
  const [traceId, rootId] = [random.subarray(0, 16), random.subarray(16, 24)];
  const spans: Buffer[] = [];
  let at = startMs + 1;
  for (let index = 0; index < children; index++) {
    const own = random.subarray(24 + index * 20);
    const isCall = index % 3 === 1 || (index % 3 === 0 && own[0] < 128);
    const base = {
      traceId,
      spanId: own.subarray(0, 8),
      parentSpanId: rootId,
      startMs: at,
      durationMs: (isCall ? 900 : 20) * -Math.log(Math.random()),
    };
    at += base.durationMs + 1;
    if (!isCall) {
      spans.push((index % 3 === 0 ? QUERY : TOOL).fill(base));
      continue;
    }
    // Each operation uses three models.
    const model = (operation * 7 + pick(3) * 11) % MODELS;
    const ending = inIncident && Math.random() < 0.33 ? "length" : pickEnding();
    const attributes = {
      "gen_ai.response.id": `chatcmpl-${own.toString("hex", 8, 20)}`,
      "gen_ai.usage.input_tokens": 128 + pick(8000),
      "gen_ai.usage.output_tokens": ending === "length" ? limit : 128 + pick(limit / 2 - 1),
    };
    const call = template(`${model} ${ending} ${limit} ${withMessages}`, () =>
      callTemplate(model, ending, limit, withMessages),
    );
    spans.push(call.fill({ ...base, attributes }));
  }
  const user = digits(pick(USERS), 6);
  const attributes = {
    "user.id": `user-${user}`,
    "session.id": `session-${user}${digits(Math.floor(startMs / 3_600_000) % 10_000, 4)}`,
  };
  const root = template(`root ${operation}`, () => rootTemplate(operation));
  return [...spans, root.fill({ traceId, spanId: rootId, startMs, durationMs: at - startMs, attributes })];
}

/** Each service has a new release every two days. */
export function releaseOf(service: number, atMs: number): string {
  return `v${service}.${Math.floor((atMs / DAY_MS + service / 10) / 2) % 1000}`;
}

export function encodeRequest(service: number, atMs: number, spans: Buffer[]): Uint8Array {
  const attributes = keyValues({
    "service.name": `service-${service}`,
    "service.version": releaseOf(service, atMs),
    "deployment.environment.name": "production",
    "telemetry.sdk.name": "opentelemetry",
    "telemetry.sdk.language": "nodejs",
    "telemetry.sdk.version": "2.12.2",
  });
  const [first, second] = [0x0a, 0x12];
  const writer = protobuf.Writer.create()
    .uint32(first)
    .fork()
    .uint32(first)
    .bytes(encodeMessage("Resource", { attributes }));
  writer
    .uint32(second)
    .fork()
    .uint32(first)
    .bytes(encodeMessage("Scope", { name: "bench", version: "1.0.0" }));
  for (const span of spans) writer.uint32(second).bytes(span);
  return writer.ldelim().ldelim().finish();
}

export interface TrafficPlan extends TraceShape {
  spans: number;
  /** Spread evenly over this much of the past; otherwise stamped just now, as live traffic is. */
  overMs?: number;
  /** Each trace's four spans go in four batches. */
  scattered?: boolean;
  /** Before the clock starts, as the rows of a bare COPY are. */
  encodedFirst?: boolean;
}

/** A trace's pieces come this many batches apart. An exporter sends them seconds apart, not at the same instant. */
const BATCHES_BETWEEN_PIECES = 8;

function* roundsOf(
  plan: TrafficPlan,
  tracesARound: number,
): Generator<{ service: number; from: number; traces: Buffer[][] }> {
  const rounds = Math.ceil(plan.spans / SPANS_PER_TRACE / tracesARound);
  const began = Date.now();
  for (let round = 0; round < rounds; round++) {
    const service = round % SERVICES;
    const windowMs = plan.overMs ? (plan.overMs / rounds) * SERVICES : 5000;
    const from = plan.overMs
      ? began - 60_000 - plan.overMs + Math.floor(round / SERVICES) * windowMs
      : Date.now() - 10_000;
    const traces = Array.from({ length: tracesARound }, () =>
      makeTrace(service, Math.min(from + Math.random() * windowMs, Date.now() - 5000), plan),
    );
    yield { service, from, traces };
  }
}

export function* batchesOf(plan: TrafficPlan): Generator<Uint8Array> {
  if (!plan.scattered) {
    for (const { service, from, traces } of roundsOf(plan, SPANS_PER_BATCH / SPANS_PER_TRACE))
      yield encodeRequest(service, from, traces.flat());
    return;
  }
  for (const { service, from, traces } of roundsOf(plan, SPANS_PER_BATCH * BATCHES_BETWEEN_PIECES)) {
    for (let piece = 0; piece < SPANS_PER_TRACE; piece++) {
      const spans = traces.map((trace) => trace[piece]);
      while (spans.length > 0) yield encodeRequest(service, from, spans.splice(0, SPANS_PER_BATCH));
    }
  }
}

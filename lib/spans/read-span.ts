import { asLabel, compact } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { errorEvidence } from "@/lib/outcome/error-evidence";
import { readStatedFields } from "@/lib/outcome/fields";
import type { OutcomeFields } from "@/lib/outcome/names";
import { keptAttributes, keptEvents } from "./allowlist";
import { idTail } from "./answer-facts";
import { addCallFacts, addModelFacts, addRelayedFacts } from "./call-facts";
import { captureContent } from "./content";
import { readDimensions } from "./dimensions";
import type { SpanFacts, SpanKind } from "./facts";
import type { Turn } from "./messages/turns";
import { keptSpanName } from "./names";
import { resourceDimensions } from "./resource";
import { namesRequest, receives, routeOf, withEncodedPath } from "./route";
import { addAgentFacts } from "./run/read-agent";
import { senderOf } from "./senders";
import { observeGenAi } from "./senders/gen-ai";
import type { Observation } from "./senders/sender";
import { type SpanError, spanError } from "./span-error";
import { addTroubleFacts } from "./trouble/trouble-facts";
import type { ContentPolicy, SpanContent, SpanReading } from "./types";
import { withholdTextIn } from "./without-content";

/** A span of no known kind is a guardrail or a call if what it states can only be said of one. */
function statedKind({ attributes }: OtlpSpan, stated: OutcomeFields | undefined): SpanKind | undefined {
  if (attributes["lastword.guardrail"] !== undefined) return "guardrail";
  if (!stated || attributes["gen_ai.operation.name"] !== undefined) return undefined;
  if (stated.block_source === "zespan_guardrail") return "guardrail";
  const { finish_normalized, finish_raw, truncated, refusal, empty_response, finish_missing, blocked } = stated;
  return finish_normalized || finish_raw || truncated || refusal || empty_response || finish_missing || blocked
    ? "call"
    : undefined;
}

function addKindFacts(facts: SpanFacts, span: OtlpSpan, seen: Observation, policy: ContentPolicy): void {
  const { kind } = seen;
  if (kind === "call" || kind === "detail" || kind === "embedding") addModelFacts(facts, seen);
  if (kind === "call" || kind === "detail") addCallFacts(facts, span, seen, policy);
  if (kind === "tool") {
    const name = seen.tool?.name ?? asLabel(span.name.replace(/^execute_tool /, ""));
    facts.tools = [compact({ name, id: idTail(seen.tool?.id) }) ?? {}];
  }
  if (seen.relayed) addRelayedFacts(facts, seen.relayed);
  if (seen.guardrailVerdict) facts.guardrailVerdict = seen.guardrailVerdict;
}

function addErrorFacts(facts: SpanFacts, error: SpanError): void {
  facts.error = errorEvidence(error);
  if (error.from !== "error.type") facts.errorFrom = error.from;
  if (error.soft) facts.softError = true;
}

function contentOf(seen: Observation, error: SpanError | undefined): SpanContent | undefined {
  if (seen.kind === "tool") {
    const name = seen.tool?.name;
    const turn = (type: "tool_call" | "tool_result", value: unknown): Turn[] =>
      value === undefined ? [] : [{ role: "tool", parts: [{ type, name, value }] }];
    return captureContent(turn("tool_call", seen.toolInput), turn("tool_result", seen.toolOutput), error?.message);
  }
  const output = seen.replies?.find((reply) => reply?.turns)?.turns;
  return captureContent(seen.prompt?.turns() ?? [], output ?? [], error?.message);
}

/** Reads one span by its sender's convention. With capture off, nothing in the result is content. */
export function readSpan(span: OtlpSpan, policy: ContentPolicy): SpanReading {
  const sender = senderOf(span);
  const { fields: stated, dropped } = readStatedFields(span.attributes);
  let seen = sender.observe(span);
  const kind = seen.kind ?? statedKind(span, stated);
  if (kind !== seen.kind) seen = observeGenAi(span, kind);
  const error = spanError(span, seen);

  const facts: SpanFacts = kind ? { sender: sender.key, kind } : {};
  addKindFacts(facts, span, seen, policy);
  addAgentFacts(facts, span, error);
  const route = routeOf(span);
  if (route) facts.route = route;
  if (span.parentSpanId !== null && namesRequest(span)) facts.namesRequest = true;
  if (span.parentSpanId !== null && receives(span)) facts.receives = true;
  if (span.attributes["celery.state"] === "RETRY") facts.retriesLater = true;
  withholdTextIn(facts, policy);
  if (error && (kind === "call" || kind === "embedding" || kind === "tool")) addErrorFacts(facts, error);
  if (span.attributes["lastword.outline"] === true) facts.outline = true;
  if (seen.evidence) Object.assign(facts, seen.evidence);
  if (stated) facts.stated = stated;
  if (dropped) facts.droppedFields = dropped;
  addTroubleFacts(facts, span, seen, error, policy);
  const own = readDimensions(span.attributes, policy, span.traceState);
  const resource = resourceDimensions(span.resource, policy);
  if (own) facts.own = own;
  if (resource) facts.resource = resource;

  const reading: SpanReading = {
    name: keptSpanName(seen.name ?? withEncodedPath(span), kind, policy),
    facts,
    attributes: keptAttributes(span.attributes, policy),
    events: keptEvents(span, policy),
  };
  const content = policy.captureContent ? contentOf(seen, error) : undefined;
  if (content) reading.content = content;
  return reading;
}

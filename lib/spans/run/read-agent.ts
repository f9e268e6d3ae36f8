import { asLabel, isOneOf } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { RUN_ENDINGS } from "@/lib/outcome/endings";
import { isControlFlow, SIGNALS, type Signal } from "@/lib/outcome/signals";
import type { SpanFacts, SpanKind } from "../facts";
import type { SpanError } from "../span-error";
import { OTHER_READERS, READERS } from "./framework-readers";
import { frameworkOfScope } from "./frameworks";
import { readLangGraph } from "./read-langgraph";
import { parserSignal } from "./read-parser";
import { thrownSignal } from "./read-thrown";

/** Decorators by which an application marks and names an agent of its own. */
function decoratedName({ attributes, name }: OtlpSpan): string | undefined {
  return attributes["langfuse.observation.type"] === "agent"
    ? asLabel(name)
    : asLabel(attributes["traceloop.entity.name"]);
}

/** A call's or a tool's own error is classified elsewhere. Only what it says of the run is kept here. */
function isTelling(signal: Signal, kind: SpanKind | undefined): boolean {
  const { means } = SIGNALS[signal];
  if (kind === "tool") return isControlFlow(signal);
  return kind === "call" ? means === "step_limit" || means === "invalid_output" : kind !== "embedding";
}

/** Adds what a span says of the agent that it is, or is part of. */
export function addAgentFacts(facts: SpanFacts, span: OtlpSpan, error: SpanError | undefined): void {
  const stated = span.attributes["lastword.ending"];
  if (isOneOf(RUN_ENDINGS, stated)) facts.statedEnding = stated;

  const scope = frameworkOfScope(span.scope);
  const ofGraph = scope && scope !== "langgraph" ? undefined : readLangGraph(span, facts.kind, scope === "langgraph");
  const framework = ofGraph ? "langgraph" : scope;
  const thrown = thrownSignal(span, error);
  const reader = scope ? READERS[scope] : thrown ? undefined : OTHER_READERS.get(span.scope.name);
  const reading = ofGraph ?? reader?.(span, facts.kind, thrown !== undefined) ?? {};

  if (facts.kind === undefined || facts.kind === "agent") {
    const isAgent = span.attributes["gen_ai.operation.name"] === "create_agent" ? false : reading.isAgent;
    if (isAgent) facts.kind = "agent";
    else if (isAgent === false) facts.kind = undefined;
    if (reading.isGraphNode) facts.graphNode = true;
  }
  const isAgent = facts.kind === "agent";
  const told = thrown && isTelling(thrown, facts.kind) ? thrown : undefined;
  const parsed = facts.kind ? undefined : parserSignal(span.name, thrown);
  const signal =
    parsed ?? (told === "error" ? undefined : told) ?? reading.signal ?? told ?? (isAgent ? "returned" : undefined);
  if (signal) facts.signal = signal;
  if (framework && (isAgent || signal || facts.kind === "wrapper")) facts.framework = framework;
  if (reading.tookNoAnswer) facts.tookNoAnswer = true;
  if (reading.stepLimit) facts.stepLimit = reading.stepLimit;
  const name = reading.name ?? (isAgent && !ofGraph ? decoratedName(span) : undefined);
  if (name && facts.kind) facts.agentName = name;
}

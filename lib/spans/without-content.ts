import { keptAttributes, keptEventName } from "./allowlist";
import { keptDimensions } from "./dimensions";
import type { SpanFacts } from "./facts";
import { keptId, keptName, keptSpanName } from "./names";
import type { ContentPolicy, StoredSpan } from "./types";

/** The facts that are a sender's own words, as they may be stored. */
export function withholdTextIn(facts: SpanFacts, policy: ContentPolicy): void {
  if (facts.model) facts.model = keptId(facts.model, policy);
  if (facts.servedModel) facts.servedModel = keptId(facts.servedModel, policy);
  if (facts.provider) facts.provider = keptId(facts.provider, policy);
  if (facts.agentName) facts.agentName = keptName(facts.agentName, policy);
  if (facts.route) facts.route = keptName(facts.route, policy);
  const tool = facts.kind === "tool" ? facts.tools?.[0] : undefined;
  if (tool?.name) tool.name = keptName(tool.name, policy);
}

/** A stored span as this policy, with capture off, would have stored it. */
export function withoutContent(span: StoredSpan, policy: ContentPolicy): StoredSpan {
  const facts = structuredClone(span.facts);
  withholdTextIn(facts, policy);
  facts.own &&= keptDimensions(facts.own, policy);
  return {
    ...span,
    name: keptSpanName(span.name, facts.kind, policy),
    facts,
    attributes: keptAttributes(span.attributes, policy),
    events: span.events.map((event) => ({ ...event, name: keptEventName(event.name, policy) })),
    content: undefined,
  };
}

import { type Classification, classifyCall, classifyStep } from "@/lib/outcome/classify";
import { SIGNALS } from "@/lib/outcome/signals";
import { type SpanFacts, type SpanPlace, sawWholeEnding } from "../facts";
import { isInsideFramework } from "../library";
import { AI_SDK_MIDDLEWARE } from "../senders/lastword-sdk";
import { isProxy } from "../senders/litellm";
import type { DerivedSpan, SpanDimensions, SpanRole } from "../types";
import type { Call } from "./call";
import { mergedEnding } from "./ending";
import { fillContent } from "./join-logs";
import type { Request } from "./requests";
import type { SpanNode } from "./tree";

const GUARDRAIL_BLOCK = { blocked: true, block_source: "zespan_guardrail" } as const;

function toolNames(tools: SpanFacts["tools"] = []): string[] {
  return tools.map(({ name }) => name).filter((name) => name !== undefined);
}

function newSpan(node: SpanNode, role: SpanRole, dimensions: SpanDimensions, verdict?: Classification): DerivedSpan {
  const { span, facts, content } = node;
  return {
    span,
    role,
    sender: facts.sender,
    usage: {},
    tools: [],
    dimensions,
    outcome: verdict?.outcome ?? {},
    chips: verdict?.chips ?? [],
    marks: verdict?.marks ?? [],
    cause: verdict?.cause ?? null,
    reasons: verdict?.reasons ?? [],
    unknownFinishWord: verdict?.unknownFinishWord,
    droppedFields: facts.droppedFields,
    mishandlings: [],
    content,
  };
}

function classifyGuardrail({ stated, guardrailVerdict }: SpanFacts): Classification {
  if (!stated?.blocked && !guardrailVerdict) return classifyStep({ stated }, "other");
  const verdict = classifyStep({ stated: { ...GUARDRAIL_BLOCK, ...stated } }, "other");
  if (!guardrailVerdict) return verdict;
  const [attribute, value] = guardrailVerdict;
  return {
    ...verdict,
    reasons: [{ subject: "guardrail", attribute, value, rule: "The guardrail's check did not pass." }],
  };
}

/** A span that is no part of a request to a model. */
export function deriveStep(node: SpanNode, dimensions: SpanDimensions): DerivedSpan {
  const { facts } = node;
  const { kind = "other" } = facts;
  if (kind === "guardrail") return newSpan(node, kind, dimensions, classifyGuardrail(facts));
  const verdict = facts.error || facts.stated ? classifyStep(facts, kind === "tool" ? kind : "other") : undefined;
  const derived = newSpan(node, kind === "detail" ? "wrapper" : kind, dimensions, verdict);
  if (kind === "tool") derived.tools = toolNames(facts.tools);
  return derived;
}

/** A span that describes a request which another span carries. */
export function deriveDuplicate(node: SpanNode, { carrier }: Request, dimensions: SpanDimensions): DerivedSpan {
  const derived = newSpan(node, "wrapper", dimensions);
  derived.callSpanId = carrier.span.spanId;
  return derived;
}

/** A span of a request that another trace counts. */
export function deriveEcho(node: SpanNode, countedIn: SpanPlace, dimensions: SpanDimensions): DerivedSpan {
  return { ...newSpan(node, "wrapper", dimensions), countedIn };
}

function first<Key extends keyof SpanFacts>(accounts: SpanFacts[], key: Key): SpanFacts[Key] | undefined {
  for (const facts of accounts) if (facts[key] !== undefined) return facts[key];
  return undefined;
}

/** A span that parses the answer throws over it, though the call went well. */
function withoutParsingError({ facts }: SpanNode, [innermost]: SpanNode[]): SpanFacts {
  const threwOverAnswer = facts.error && facts.signal && SIGNALS[facts.signal].means === "invalid_output";
  const wasAnswered = innermost?.facts.finish && (innermost.facts === facts || !innermost.facts.error);
  return threwOverAnswer && wasAnswered ? { ...facts, error: undefined } : facts;
}

function isInsideAiSdk({ sender, variant }: SpanFacts): boolean {
  return variant === AI_SDK_MIDDLEWARE || Boolean(sender?.startsWith("vercel-ai"));
}

/** The span that carries a call or an embedding, with what all the spans of its request say. */
export function deriveRequest({ carrier, members }: Request, dimensions: SpanDimensions): Call {
  const nodes = members.length === 1 ? members : [carrier, ...members.filter((member) => member !== carrier)];
  const accounts = nodes.map((node) => withoutParsingError(node, members));
  for (const { twins } of nodes)
    for (const twin of twins ?? []) accounts[sawWholeEnding(twin) ? "unshift" : "push"](twin);
  const ending = mergedEnding(accounts);
  const isCall = carrier.facts.kind === "call";
  const verdict = isCall ? classifyCall(ending) : classifyStep(ending, "embedding");
  const tools = first(accounts, "tools") ?? [];

  const derived = newSpan(carrier, isCall ? "call" : "embedding", dimensions, verdict);
  // The caller of a proxy knows only an alias, and nothing of a fallback.
  const served = accounts.find(isProxy);
  derived.provider = served?.provider ?? ending.provider;
  derived.model = served?.model ?? first(accounts, "servedModel") ?? first(accounts, "model");
  derived.usage = (accounts.find(({ fromCache }) => fromCache) ?? ending).usage ?? {};
  derived.compaction = first(accounts, "compaction");
  derived.maxTokens = ending.maxTokens;
  derived.responseId = first(accounts, "responseId");
  derived.streaming = first(accounts, "streaming");
  derived.timeToFirstTokenMs = first(accounts, "firstChunkMs");
  derived.tools = toolNames(tools);
  if (nodes.length > 1) derived.content = fillContent(nodes.map((node) => node.content));
  return {
    derived,
    outermost: members.findLast((member) => member.facts.kind !== "detail") ?? carrier,
    startUs: carrier.span.startUs,
    // LlamaIndex ends a stream's span before its first chunk.
    endUs: Math.max(carrier.span.endUs, carrier.span.startUs + (carrier.facts.firstChunkMs ?? 0) * 1000),
    tools,
    promptHash: first(accounts, "promptHash"),
    toolChoiceForced: first(accounts, "toolChoiceForced") === true,
    finishInDoubt: ending.trust === "default" && !ending.stated?.finish_raw,
    finishTranslated: isInsideAiSdk(carrier.facts) || accounts.some(isInsideFramework),
  };
}

import type { OtlpSpan, Scope } from "@/lib/otlp/types";
import { anthropicSdk } from "./anthropic-sdk";
import { claudeCode } from "./claude-code";
import { genkit } from "./genkit";
import { googleAdk } from "./google-adk";
import { langfuse } from "./langfuse";
import { langSmith } from "./langsmith";
import { lastwordSdk } from "./lastword-sdk";
import { liteLlm } from "./litellm";
import { logfire } from "./logfire";
import { mastra } from "./mastra";
import { microsoftAi } from "./microsoft-ai";
import { mlflow } from "./mlflow";
import { openInference } from "./openinference";
import { openLit } from "./openlit";
import { openLlmetry } from "./openllmetry";
import { otel, otelOpenAi, otelPython, otelPythonGenAi } from "./otel";
import { pydanticAi } from "./pydantic-ai";
import { semanticKernel } from "./semantic-kernel";
import type { Sender } from "./sender";
import { springAi } from "./spring-ai";
import { strands } from "./strands";
import { vercelAi } from "./vercel-ai";
import { vercelAi7 } from "./vercel-ai-7";
import { vllm } from "./vllm";

/** The first that matches reads the span. Those known by their scope come before those known by an attribute. */
export const SENDERS: readonly Sender[] = [
  lastwordSdk,
  anthropicSdk,
  claudeCode,
  logfire,
  otelOpenAi,
  otelPython,
  otelPythonGenAi,
  liteLlm,
  vercelAi,
  vercelAi7,
  googleAdk,
  pydanticAi,
  microsoftAi,
  semanticKernel,
  strands,
  springAi,
  openLit,
  mastra,
  openInference,
  langfuse,
  langSmith,
  mlflow,
  genkit,
  vllm,
  openLlmetry,
  otel,
];

const BY_KEY = new Map(SENDERS.map((sender) => [sender.key, sender]));

interface Candidates {
  owner: Sender;
  /** Those that come before the scope's owner, and may know a span by itself. */
  earlier: Sender[];
}

/** The spans of one scope share its object, so its name is tested once for them all. */
const byScope = new WeakMap<Scope, Candidates>();

function candidatesFor(scope: Scope): Candidates {
  const owner = SENDERS.find((sender) => sender.ownsScope?.(scope.name)) ?? otel;
  const candidates = { owner, earlier: SENDERS.slice(0, SENDERS.indexOf(owner)).filter(({ matches }) => matches) };
  byScope.set(scope, candidates);
  return candidates;
}

export function senderOf(span: OtlpSpan): Sender {
  const { owner, earlier } = byScope.get(span.scope) ?? candidatesFor(span.scope);
  return earlier.find((sender) => sender.matches?.(span)) ?? owner;
}

export function senderByKey(key: string | undefined): Sender {
  return BY_KEY.get(key ?? "") ?? otel;
}

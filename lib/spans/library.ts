import type { Scope } from "@/lib/otlp/types";
import type { SpanFacts } from "./facts";

const FRAMEWORK =
  /langchain|llama.?index|smolagents|agents|crewai|litellm|adk|vertex\.agent|pydantic|strands|haystack|dspy|autogen|agno|beeai|instructor/;

/** The framework that an instrumentation watches, where it does not watch a provider's own client. */
export function frameworkOfScope({ name }: Scope): string | undefined {
  return FRAMEWORK.exec(name)?.[0];
}

/** Equal for the spans of one instrumentation library. A sender can have many, each of which sees the same request. */
export function libraryOf({ sender = "", library }: SpanFacts): string {
  return library ? `${sender} ${library}` : sender;
}

/** A framework runs the tools that an answer asks for, whatever its finish word. LiteLLM only passes the answer on. */
export function isInsideFramework({ library }: SpanFacts): boolean {
  return library !== undefined && library !== "litellm";
}

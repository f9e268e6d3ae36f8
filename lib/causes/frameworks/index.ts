import type { Framework as SeenFramework } from "@/lib/spans/run/frameworks";
import { AI_SDK } from "./ai-sdk";
import { CLAUDE_AGENT } from "./claude-agent";
import { CREWAI } from "./crewai";
import type { FrameworkGuide } from "./framework";
import { GOOGLE_ADK } from "./google-adk";
import { LANGGRAPH } from "./langgraph";
import { MASTRA } from "./mastra";
import { OPENAI_AGENTS } from "./openai-agents";
import { PYDANTIC_AI } from "./pydantic-ai";
import { SMOLAGENTS } from "./smolagents";
import { STRANDS } from "./strands";

/** The keys appear in links, as `framework=`. */
export const FRAMEWORK_GUIDES = {
  langgraph: LANGGRAPH,
  openai_agents: OPENAI_AGENTS,
  pydantic_ai: PYDANTIC_AI,
  ai_sdk: AI_SDK,
  mastra: MASTRA,
  google_adk: GOOGLE_ADK,
  crewai: CREWAI,
  strands: STRANDS,
  smolagents: SMOLAGENTS,
  claude_agent: CLAUDE_AGENT,
} satisfies Partial<Record<SeenFramework, FrameworkGuide>>;

export type Framework = keyof typeof FRAMEWORK_GUIDES;
export const FRAMEWORKS = Object.keys(FRAMEWORK_GUIDES) as Framework[];

/** What `framework=` takes for a loop of the reader's own. */
export const NO_FRAMEWORK = "none";

/** The reader's choice, else what their runs were seen to use. */
export function frameworkFor(chosen: string | null, seen: Framework | undefined): Framework | undefined {
  return chosen === NO_FRAMEWORK ? undefined : (FRAMEWORKS.find((key) => key === chosen) ?? seen);
}

/** A number of model calls, in the unit of the framework's limit. */
export function limitIn(framework: Framework | undefined, steps: number): number {
  return steps * ((framework && FRAMEWORK_GUIDES[framework].unit?.perCall) ?? 1);
}

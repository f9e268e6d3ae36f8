import { PYTHON_FRAMEWORKS, type PythonSetup } from "@/lib/setup/python-frameworks";
import type { Env } from "../../support/shell";

/** One way to trace a framework. */
export interface TracedFramework {
  key: string;
  /** The set-up in the docs, which gives the packages and the code. */
  setup: PythonSetup;
  /** A module of drivers/frameworks. */
  driver: string;
  /** The set-up's own, or others in their place. */
  settings: Env;
}

function traced(framework: string, driver: string, key = framework, settings?: Env): TracedFramework {
  const setup = PYTHON_FRAMEWORKS.find((candidate) => candidate.key === framework);
  if (!setup) throw new Error(`No set-up for ${framework}`);
  return { key, setup, driver, settings: settings ?? setup.settings ?? {} };
}

/** Each set-up in the docs, then other ways that are in wide use. */
export const TRACED_FRAMEWORKS = [
  traced("langgraph", "langgraph_agent"),
  traced("openai-agents", "openai_agents"),
  traced("pydantic-ai", "pydantic_agent"),
  traced("google-adk", "google_adk"),
  traced("litellm", "litellm_client"),
  traced("strands", "strands_agent"),
  traced("langgraph", "langgraph_agent", "langgraph-langsmith", {
    OTEL_PYTHON_DISABLED_INSTRUMENTATIONS: "langchain",
    LANGSMITH_TRACING: "true",
    LANGSMITH_TRACING_MODE: "otel",
  }),
  traced("google-adk", "google_adk", "google-adk-default", {}),
  traced("google-adk", "google_adk", "google-adk-legacy", { ADK_TELEMETRY_SCHEMA_VERSION_OPT_IN: "1" }),
  traced("litellm", "litellm_client", "litellm-default", {}),
];

/** Points every client at the stand-in, and turns off what the packages would fetch or report by themselves. */
export function standInSettings(url: string): Env {
  return {
    PROVIDER_URL: url,
    OPENAI_BASE_URL: url,
    OPENAI_API_KEY: "unused",
    GOOGLE_GEMINI_BASE_URL: url,
    GOOGLE_API_KEY: "unused",
    LANGSMITH_ENDPOINT: url,
    DO_NOT_TRACK: "1",
    PYDANTIC_AI_NO_BANNER: "1",
    LITELLM_LOCAL_MODEL_COST_MAP: "true",
    LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "true",
    // Keeps LiteLLM from loading the repository's `.env`.
    LITELLM_MODE: "PRODUCTION",
  };
}

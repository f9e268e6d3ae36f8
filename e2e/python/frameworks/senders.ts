import type { PythonSetup } from "@/lib/setup/python-frameworks";
import type { Env } from "../../support/shell";

/** One way to trace a framework. */
export interface TracedFramework {
  key: string;
  /** The set-up in the docs, which gives the packages and the code. */
  setup: PythonSetup;
  settings: Env;
}

/** The ways in wide use beside each set-up in the docs, as the settings that take the place of its own. */
const OTHER_WAYS: Record<string, Record<string, Env>> = {
  langgraph: {
    langsmith: {
      OTEL_PYTHON_DISABLED_INSTRUMENTATIONS: "langchain",
      LANGSMITH_TRACING: "true",
      LANGSMITH_TRACING_MODE: "otel",
    },
  },
  "google-adk": { default: {}, legacy: { ADK_TELEMETRY_SCHEMA_VERSION_OPT_IN: "1" } },
  litellm: { default: {} },
};

export function asInDocs(setup: PythonSetup): TracedFramework {
  return { key: setup.key, setup, settings: setup.settings ?? {} };
}

export function waysToTrace(setup: PythonSetup): TracedFramework[] {
  const others = Object.entries(OTHER_WAYS[setup.key] ?? {});
  return [asInDocs(setup), ...others.map(([way, settings]) => ({ key: `${setup.key}-${way}`, setup, settings }))];
}

/** Points every client at the stand-in, and turns off what the packages would fetch or report by themselves. */
export function standInSettings(url: string): Env {
  return {
    PROVIDER_URL: url,
    OPENAI_BASE_URL: url,
    OPENAI_API_KEY: "unused",
    GOOGLE_GEMINI_BASE_URL: url,
    GOOGLE_API_KEY: "unused",
    GEMINI_API_BASE: url,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "unused",
    AWS_ENDPOINT_URL: url,
    AWS_BEDROCK_RUNTIME_ENDPOINT: url,
    AWS_ACCESS_KEY_ID: "unused",
    AWS_SECRET_ACCESS_KEY: "unused",
    AWS_DEFAULT_REGION: "us-east-1",
    AWS_REGION: "us-east-1",
    AWS_MAX_ATTEMPTS: "1",
    AWS_EC2_METADATA_DISABLED: "true",
    LANGSMITH_ENDPOINT: url,
    DO_NOT_TRACK: "1",
    PYDANTIC_AI_NO_BANNER: "1",
    LITELLM_LOCAL_MODEL_COST_MAP: "true",
    LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "true",
    // Keeps LiteLLM from loading the repository's `.env`.
    LITELLM_MODE: "PRODUCTION",
  };
}

/** How a Python library is traced, with an example whose answer is cut off. */
export interface PythonSetup {
  key: string;
  name: string;
  /** What records its calls, and what else to know. Backticks mark code. */
  note: string;
  /** Beside OpenTelemetry's SDK and exporter. */
  packages: string[];
  /** The code that turns tracing on, where `opentelemetry-instrument` alone does not. */
  instrument?: string;
  /** Environment variables, beside the exporter's. */
  settings?: Record<string, string>;
  imports: string;
  example: string;
  /** The exception with which the framework meets a cut-off answer. */
  raises?: string;
  providerKey: "OPENAI_API_KEY" | "GOOGLE_API_KEY";
}

/** OpenInference gives each message several, so that a long run's finish reason falls past the default of 128. */
const ROOM_FOR_MESSAGES = { OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT: "4096" };
const PROMPT = '"Explain how tides work."';

export const OPENAI_CLIENT: PythonSetup = {
  key: "openai",
  name: "OpenAI client",
  note: "OpenTelemetry's own instrumentation needs no change to your code. For other clients, end its name with `anthropic` or `bedrock`.",
  packages: ["openai", "opentelemetry-instrumentation-genai-openai"],
  imports: "from openai import OpenAI",
  example: `reply = OpenAI().chat.completions.create(
    model="gpt-4o-mini",
    messages=[{"role": "user", "content": ${PROMPT}}],
    max_completion_tokens=16,
)
print(reply.choices[0].message.content)`,
  providerKey: "OPENAI_API_KEY",
};

export const PYTHON_FRAMEWORKS: PythonSetup[] = [
  {
    key: "langgraph",
    name: "LangGraph",
    note: "OpenInference traces LangGraph and LangChain with no change to your code. Name the agent or the compiled graph: its name becomes the operation.",
    settings: ROOM_FOR_MESSAGES,
    packages: ["langchain", "langchain-openai", "langgraph", "openinference-instrumentation-langchain"],
    imports: "from langchain.agents import create_agent\nfrom langchain_openai import ChatOpenAI",
    example: `agent = create_agent(ChatOpenAI(model="gpt-4o-mini", max_tokens=16), name="tutor")
result = agent.invoke({"messages": [("user", ${PROMPT})]})
print(result["messages"][-1].text)`,
    providerKey: "OPENAI_API_KEY",
  },
  {
    key: "openai-agents",
    name: "OpenAI Agents",
    note: "OpenInference traces the Agents SDK with no change to your code. It takes the place of the SDK's own export to OpenAI.",
    raises: "ModelBehaviorError",
    settings: ROOM_FOR_MESSAGES,
    packages: ["openai-agents", "openinference-instrumentation-openai-agents"],
    imports: "from agents import Agent, ModelSettings, Runner",
    example: `settings = ModelSettings(max_tokens=16)
agent = Agent(name="tutor", model="gpt-4o-mini", model_settings=settings)
print(Runner.run_sync(agent, ${PROMPT}).final_output)`,
    providerKey: "OPENAI_API_KEY",
  },
  {
    key: "pydantic-ai",
    name: "Pydantic AI",
    note: "Pydantic AI traces itself after one line, and needs no Logfire account.",
    packages: ["pydantic-ai-slim[openai]"],
    imports: "from pydantic_ai import Agent",
    instrument: "Agent.instrument_all()",
    example: `agent = Agent("openai:gpt-4o-mini", name="tutor", model_settings={"max_tokens": 16})
print(agent.run_sync(${PROMPT}).output)`,
    providerKey: "OPENAI_API_KEY",
  },
  {
    key: "google-adk",
    name: "Google ADK",
    note: "ADK traces itself. Only its recorded messages tell a tool call from an answer, so turn them on: with capture off, Lastword reads them in memory and stores none.",
    settings: { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "SPAN_ONLY" },
    packages: ["google-adk"],
    imports: "import asyncio\n\nfrom google.adk import Agent\nfrom google.adk.runners import InMemoryRunner",
    example: `config = {"max_output_tokens": 16}
agent = Agent(name="tutor", model="gemini-flash-latest", generate_content_config=config)
asyncio.run(InMemoryRunner(agent).run_debug(${PROMPT}))`,
    providerKey: "GOOGLE_API_KEY",
  },
  {
    key: "litellm",
    name: "LiteLLM",
    note: "LiteLLM traces itself after one line. Inside a request's span, `USE_OTEL_LITELLM_REQUEST_SPAN` gives each call a span of its own, failed ones too.",
    settings: { USE_OTEL_LITELLM_REQUEST_SPAN: "true" },
    packages: ["litellm"],
    imports: "import litellm",
    instrument: 'litellm.callbacks = ["otel"]',
    example: `messages = [{"role": "user", "content": ${PROMPT}}]
reply = litellm.completion(model="gpt-4o-mini", messages=messages, max_tokens=16)
print(reply.choices[0].message.content)`,
    providerKey: "OPENAI_API_KEY",
  },
  {
    key: "strands",
    name: "Strands",
    note: "Strands traces itself, with no change to your code.",
    raises: "MaxTokensReachedException",
    packages: ["strands-agents[openai]"],
    imports: "from strands import Agent\nfrom strands.models.openai import OpenAIModel",
    example: `model = OpenAIModel(model_id="gpt-4o-mini", params={"max_tokens": 16})
agent = Agent(model, name="tutor")
agent(${PROMPT})`,
    providerKey: "OPENAI_API_KEY",
  },
];

export function pythonInstall({ packages }: PythonSetup): string {
  const quoted = packages.map((name) => (name.includes("[") ? `"${name}"` : name));
  return `pip install ${quoted.join(" ")} \\
  opentelemetry-distro opentelemetry-exporter-otlp-proto-http`;
}

export function pythonApp({ imports, instrument, example, raises }: PythonSetup): string {
  const raising = raises ? `# The framework then raises ${raises}.\n` : "";
  const explained = `# The limit is too low on purpose: this call will show as Truncated.\n${raising}${example}`;
  return [imports, instrument, explained].filter(Boolean).join("\n\n");
}

export function pythonStart({ settings = {} }: PythonSetup): string {
  const exports = Object.entries(settings).map(([name, value]) => `export ${name}=${value}\n`);
  return `${exports.join("")}opentelemetry-instrument python app.py`;
}

// What the frameworks are put through under `python -m lastword`, with the truth of each run.
import type { Chip, OutcomeFields } from "@/lib/outcome/names";
import { WIRES } from "@/server/drill/provider/wire";
import type { Ending, Rejection } from "@/server/drill/provider/wire/wire";
import { BEDROCK_WIRES } from "@/testing/provider/bedrock";
import { type ScriptedTurn, script } from "@/testing/provider/stand-in";
import type { Env } from "../../support/shell";
import { type Recording, recordProgram } from "./record";

const ALL_WIRES = { ...WIRES, ...BEDROCK_WIRES };
export type Api = keyof typeof ALL_WIRES;

const COMMON: Api[] = ["openAiChat", "openAiResponses", "anthropic", "gemini", "bedrockConverse"];
const EVERY_WAY = ["run", "run_async", "stream", "stream_sync"];

/** The modules of drivers/frameworks, with their functions. The first API is the one that a module uses by default. */
export const DRIVERS = {
  litellm: { apis: [...COMMON, "bedrockInvoke"], ways: EVERY_WAY },
  langgraph: { apis: [...COMMON, "bedrockInvoke"], ways: [...EVERY_WAY, "ask_model"] },
  // Their sync functions only start an event loop.
  pydantic_ai: { apis: COMMON, ways: ["run_async", "stream"] },
  openai_agents: { apis: ["openAiResponses", "openAiChat", "anthropic"], ways: ["run_async", "stream"] },
  clients: { apis: ["openAiChat", "openAiResponses", "anthropic"], ways: ["run", "stream_sync"] },
} satisfies Record<string, { apis: Api[]; ways: string[] }>;
export type Driver = keyof typeof DRIVERS;

export interface Run {
  driver: Driver;
  api: Api;
  way: string;
  /** Our agent span, a web server's span, or none. */
  around: "agent" | "request" | "nothing";
  scenario: string;
  turns: ScriptedTurn[];
}

/** How one call ended. */
export interface Truth extends Pick<OutcomeFields, "finish_raw" | "error_kind"> {
  chips: Chip[];
}

const CHIPS: Record<Ending, Chip[]> = {
  stop: [],
  tool_call: [],
  cut_off: ["truncated"],
  cut_off_in_tool_call: ["truncated"],
  reasoning_used_budget: ["truncated", "empty_response"],
  output_block: ["blocked"],
  prompt_block: ["blocked"],
  refusal: ["refusal"],
  empty: ["empty_response"],
  pause: [],
};

const FAILURES: Record<Rejection | "no_finish" | "error_event", Truth> = {
  prompt_block: { chips: ["blocked"], error_kind: "content_filter" },
  rate_limit: { chips: [], error_kind: "rate_limit" },
  quota: { chips: [], error_kind: "quota" },
  context_length: { chips: [], error_kind: "context_length" },
  overload: { chips: [], error_kind: "overloaded" },
  no_finish: { chips: ["stream_cut"] },
  error_event: { chips: [], error_kind: "server_error" },
};

export function truthOf(api: Api, turn: ScriptedTurn): Truth {
  const word = ALL_WIRES[api].words[turn as Ending];
  return word ? { chips: CHIPS[turn as Ending], finish_raw: word } : FAILURES[turn as Rejection];
}

/** One run for each way that a call can end. A framework that asks again then gets an answer. */
export function everyEnding(run: Omit<Run, "scenario" | "turns">): Run[] {
  const { words, rejections } = ALL_WIRES[run.api];
  const broken = run.way.startsWith("stream") ? ["no_finish", "error_event"] : [];
  const turns = [...Object.keys(words), ...Object.keys(rejections), ...broken] as ScriptedTurn[];
  return turns.map((turn) => ({ ...run, scenario: "answered", turns: [turn, "stop"] }));
}

/** Makes the runs in one process. `setup` is the code of any other instrumentation. */
export async function recordWithSdk(runs: Run[], environment: Env, setup?: string): Promise<(Run & Recording)[]> {
  const named = runs.map((run) => {
    const id = [run.driver, run.api, run.way, run.around, run.scenario, run.turns[0]].join(".");
    return { ...run, id, prompt: `Where is my order? ${script(id, ...run.turns)}` };
  });
  // Compiling the frameworks anew in each process would take longer than their runs.
  const settings = { ...environment, SETUP: setup, PYTHONDONTWRITEBYTECODE: undefined };
  const recordings = await recordProgram("python -m lastword run_with_sdk.py", settings, named);
  return recordings.map((recording) => {
    // Of a span and the SDK's outline of it, the server keeps the one that ends later.
    const latest = new Map(recording.spans.toSorted((a, b) => a.endUs - b.endUs).map((span) => [span.spanId, span]));
    return { ...(named.find(({ id }) => id === recording.id) as Run), ...recording, spans: [...latest.values()] };
  });
}

const OWN_EXPORT = `
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
`;

const instrument = (module: string, name: string): string =>
  `from ${module} import ${name}Instrumentor\n${name}Instrumentor().instrument()`;
const bothClients = (family: string): string =>
  `${instrument(`${family}.openai`, "OpenAI")}\n${instrument(`${family}.anthropic`, "Anthropic")}`;

const beside = (drivers: Driver[], ...code: string[]) => ({ drivers, setup: [OWN_EXPORT, ...code].join("\n") });

/** Other instrumentation that an application may have, which exports to the same server. Each takes a process. */
export const NEIGHBOURS = {
  "OpenInference on the clients": beside(["clients"], bothClients("openinference.instrumentation")),
  "OpenTelemetry on the clients": beside(["clients"], bothClients("opentelemetry.instrumentation.genai")),
  OpenLLMetry: beside(
    ["clients", "langgraph"],
    bothClients("opentelemetry.instrumentation"),
    instrument("opentelemetry.instrumentation.langchain", "Langchain"),
  ),
  "each framework's usual tracing": beside(
    ["langgraph", "openai_agents", "pydantic_ai", "litellm"],
    instrument("openinference.instrumentation.langchain", "LangChain"),
    instrument("openinference.instrumentation.openai_agents", "OpenAIAgents"),
    "from pydantic_ai import Agent\nAgent.instrument_all()",
    'import litellm\nlitellm.callbacks = ["otel"]',
  ),
};

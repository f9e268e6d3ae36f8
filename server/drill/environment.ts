import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseEnv } from "node:util";

export type Environment = Record<string, string | undefined>;

export const DUMMY_KEY = "sk-lastword-drill-dummy";

const PROVIDER =
  /(^|_)(OPENAI|ANTHROPIC|CLAUDE|GEMINI|GENAI|GOOGLE_(API|AI|GENERATIVE)|VERTEX(AI)?|AZURE_(API|AI|INFERENCE)|BEDROCK|LLM|LITELLM|OPENROUTER|AI_GATEWAY|PORTKEY|HELICONE|GROQ|MISTRAL|DEEPSEEK|XAI|TOGETHER(AI)?|FIREWORKS|PERPLEXITY(AI)?|CEREBRAS|COHERE|MOONSHOT|DASHSCOPE|VLLM)(_|$)/i;
const KEY = /(^|_)(API_?KEYS?|KEYS?|TOKEN|SECRET)(_\d+)?$|BEARER_TOKEN/i;
const KEY_VALUE = /^(sk-[\w-]{20,}|gsk_\w{20,}|xai-\w{20,})$/;
const ADDRESS = /_(URL|BASE|ENDPOINT|HOST)$/i;
const ADDRESS_VALUE =
  /^https:\/\/(api\.(openai|anthropic)\.com|generativelanguage\.googleapis\.com|openrouter\.ai|[\w-]+\.openai\.azure\.com)(\/|$)/;
/** Such as AZURE_AI_SEARCH_ENDPOINT, which the application needs as it is. */
const OTHER_SERVICE = /SEARCH|DATABASE|REDIS|CACHE|WEBHOOK/i;

/** Set even where absent: the command then needs no key, and a .env loader finds the name taken. */
const KEYS = [
  "OPENAI_API_KEY",
  "ANTHROPIC_API_KEY",
  "GEMINI_API_KEY",
  "GOOGLE_API_KEY",
  "GOOGLE_GENERATIVE_AI_API_KEY",
];
const AZURE_KEYS = ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY"];
export const OPENAI_ADDRESSES = ["OPENAI_BASE_URL", "OPENAI_API_BASE"];
const ADDRESSES = [
  ...OPENAI_ADDRESSES,
  "ANTHROPIC_BASE_URL",
  "ANTHROPIC_API_BASE",
  "ANTHROPIC_API_URL",
  "ANTHROPIC_BEDROCK_BASE_URL",
  "ANTHROPIC_VERTEX_BASE_URL",
  "GOOGLE_GEMINI_BASE_URL",
  "GOOGLE_VERTEX_BASE_URL",
  "GEMINI_API_BASE",
  "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
];
const AZURE_ADDRESSES = ["AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE"];

/** The settings in a folder's .env files, which the command may load by itself. */
export function dotEnvSettings(folder: string): Environment {
  const settings: Environment = {};
  for (const name of readdirSync(folder).filter((file) => /^\.env(\.|$)/.test(file))) {
    try {
      Object.assign(settings, parseEnv(readFileSync(path.join(folder, name), "utf8")));
    } catch {
      // Often a virtual environment of that name.
    }
  }
  return settings;
}

const isProviders = (name: string): boolean => PROVIDER.test(name) && !OTHER_SERVICE.test(name);

/** The names of the settings that hold a provider's or a gateway's address. */
export function addressesIn(settings: Environment): string[] {
  return Object.keys(settings).filter(
    (name) => (isProviders(name) && ADDRESS.test(name)) || ADDRESS_VALUE.test(settings[name] ?? ""),
  );
}

function telemetry(url: string, named: Environment): Environment {
  const protocol = named.OTEL_EXPORTER_OTLP_PROTOCOL === "http/json" ? "http/json" : "http/protobuf";
  const whereNamed: Environment = {
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${url}/v1/traces`,
    OTEL_EXPORTER_OTLP_LOGS_ENDPOINT: `${url}/v1/logs`,
    OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: `${url}/v1/metrics`,
    OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: protocol,
    OTEL_EXPORTER_OTLP_LOGS_PROTOCOL: protocol,
    OTEL_TRACES_EXPORTER: "otlp",
    OTEL_TRACES_SAMPLER: "always_on",
    OTEL_SDK_DISABLED: "false",
    LANGFUSE_HOST: url,
    LANGFUSE_BASE_URL: url,
  };
  return {
    ...Object.fromEntries(Object.entries(whereNamed).filter(([name]) => name in named)),
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    OTEL_METRICS_EXPORTER: "none",
    // So that a run which has to be stopped has sent its spans.
    OTEL_BSP_SCHEDULE_DELAY: "200",
    OTEL_BLRP_SCHEDULE_DELAY: "200",
    LASTWORD_DRILL_ENDPOINT: url,
  };
}

/** The command's environment: every provider is the stand-in at `url`, and no provider's key is real. */
export function drillEnvironment(url: string, inherited: Environment, dotEnv: Environment): Environment {
  const named = { ...dotEnv, ...inherited };
  const names = Object.keys(named);
  // Applications take the presence of these for a choice of Azure.
  const usesAzure = names.some((name) => /^AZURE_(OPENAI|API)_/.test(name));
  const isKey = (name: string): boolean => (isProviders(name) && KEY.test(name)) || KEY_VALUE.test(named[name] ?? "");
  const env = { ...inherited };
  for (const name of [...KEYS, ...(usesAzure ? AZURE_KEYS : []), ...names.filter(isKey)]) env[name] = DUMMY_KEY;
  for (const name of [...ADDRESSES, ...(usesAzure ? AZURE_ADDRESSES : []), ...addressesIn(named)]) {
    env[name] = OPENAI_ADDRESSES.includes(name) ? `${url}/v1` : url;
  }
  for (const name of names) if (isProviders(name) && /_HEADERS$|^(OPENAI|ANTHROPIC)_PROXY$/.test(name)) env[name] = "";
  const direct = [named.no_proxy || named.NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
  const noProxy = direct.startsWith("*,") ? "*" : direct;
  return { ...env, ...telemetry(url, named), NO_PROXY: noProxy, no_proxy: noProxy, PYTHONUNBUFFERED: "1" };
}

import { remembering } from "@/lib/base/remembering";
import { FIELD_NAMES, STATED_PREFIX } from "@/lib/outcome/fields";
import { DIMENSION_KEYS } from "./dimension-keys";
import { SENDERS } from "./senders";
import type { KeyRule } from "./senders/sender";

const NAMES = `gen_ai.tool.name gen_ai.workflow.name gen_ai.prompt.name gen_ai.guardrail.name lastword.guardrail
  http.route`;

const LABELS = `gen_ai.request.model gen_ai.response.model gen_ai.agent.id gen_ai.data_source.id server.address
  rpc.service rpc.method db.collection.name db.namespace messaging.destination.name code.function.name code.function
  code.namespace service.namespace service.instance.id host.name container.name k8s.cluster.name k8s.namespace.name
  k8s.deployment.name k8s.pod.name faas.name process.runtime.name process.runtime.version`;

const CODES = `gen_ai.operation.name gen_ai.system gen_ai.provider.name gen_ai.response.id
  gen_ai.response.finish_reasons gen_ai.response.finish_reason gen_ai.output.type gen_ai.tool.type gen_ai.tool.call.id
  gen_ai.guardrail.status gen_ai.sdk.version gen_ai.request.encoding_formats gen_ai.request.reasoning_effort
  openai.api.type openai.request.service_tier openai.response.service_tier openai.response.system_fingerprint error.type
  error.code exception.type http.request.method http.method http.response.status_code http.status_code url.scheme
  network.protocol.version rpc.system db.system db.system.name db.operation.name messaging.system
  messaging.operation.name telemetry.sdk.name telemetry.sdk.language telemetry.sdk.version cloud.provider cloud.platform
  cloud.region host.arch os.type lastword.client lastword.ending lastword.signal lastword.tool_call.names
  lastword.tool_call.ids`;

const LISTED = new Map<string, KeyRule>([
  ...SENDERS.flatMap(({ attributes = {} }) => Object.entries(attributes)).flatMap(([rule, keys]) =>
    keys.map((key) => [key, rule as KeyRule] as const),
  ),
  ...[...LABELS.split(/\s+/), ...Object.values(DIMENSION_KEYS).flat()].map((key) => [key, "label"] as const),
  ...[...NAMES.split(/\s+/), ...DIMENSION_KEYS.operation].map((key) => [key, "name"] as const),
  ...[...CODES.split(/\s+/), ...FIELD_NAMES.map((name) => STATED_PREFIX + name)].map((key) => [key, "code"] as const),
]);

/** Many keys are built at run time. */
const PATTERNS: [RegExp, KeyRule][] = [
  [/^gen_ai\.completion\.\d+\.finish_reason$/, "code"],
  // Numbers, which Spring AI sends as strings.
  [/^gen_ai\.(?:usage\.[a-z_.]+_tokens|request\.(?:max_tokens|temperature|top_[pk]|[a-z]+_penalty))$/, "code"],
  [
    /^(?:gen_ai\.(?:(?:in|out)put\.messages$|system_instructions$|(?:prompt|completion)\.\d)|llm\.(?:in|out)put_messages\.|ai\.(?:prompt\.messages|response\.text)$)/,
    "message",
  ],
  [
    /^(?:gen_ai\.(?:prompt|completion|tool\.call\.|tool\.args|task\.)|(?:in|out)put\.value|llm\.prompt_template\.|embedding\.embeddings\.|ai\.(?:toolCall\.|value|embedding)|traceloop\.entity\.|langfuse\.\w+\.(?:in|out)put|tool_arguments|tool_response|final_result)/,
    "content",
  ],
  // Measures of an input say nothing of what it was.
  [/(?:^|\.)(?:usage|token_count|cost)[._]|[._](?:tokens|size|length|count|duration|ms)$/, "unlisted"],
  [
    /(?:^|\.)(?:(?:query_|path_|route_)?param(?:eter)?s?|(?:kw)?args?|arguments?|variables|bindings?|query|statement|body|payload|form|headers?|cookies?|inputs?|outputs?|result|answer|prompt)(?:[.[]|$)|^(?:user|enduser|geo)\.|^rpc\..*\.metadata\./i,
    "input",
  ],
];

/** A key that has one is our own text, and needs no cleaning. */
export function listedRule(key: string): KeyRule | undefined {
  return LISTED.get(key);
}

export const ruleOfKey: (key: string) => KeyRule = remembering(
  (key) => LISTED.get(key) ?? PATTERNS.find(([pattern]) => pattern.test(key))?.[1] ?? "unlisted",
);

/** Whether senders are known to put a conversation or a tool's data under this key. */
export function holdsContent(key: string): boolean {
  const rule = ruleOfKey(key);
  return rule === "message" || rule === "content";
}

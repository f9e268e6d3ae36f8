import { DEFAULT_PROJECT } from "./links";

export interface SetupTarget {
  /** The server's address, without a trailing slash. */
  endpoint: string;
  project: string;
  /** In team mode: an ingest key, or KEY_PLACEHOLDER. */
  ingestKey?: string;
}

export const KEY_PLACEHOLDER = "YOUR_INGEST_KEY";

/** The headers that send spans to this project. */
function headersFor({ project, ingestKey }: SetupTarget): [name: string, value: string][] {
  if (ingestKey) return [["Authorization", `Bearer ${ingestKey}`]];
  return project === DEFAULT_PROJECT ? [] : [["x-lastword-project", project]];
}

export function exporterSettings(target: SetupTarget): string {
  const headers = headersFor(target).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return [
    `OTEL_EXPORTER_OTLP_ENDPOINT=${target.endpoint}`,
    "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
    ...(headers.length > 0 ? [`OTEL_EXPORTER_OTLP_HEADERS=${headers.join(",")}`] : []),
    "OTEL_METRICS_EXPORTER=none",
    "OTEL_SERVICE_NAME=my-app",
  ]
    .map((setting) => `export ${setting}`)
    .join("\n");
}

export function nodeSetup(target: SetupTarget): string {
  return `npm install @opentelemetry/api @opentelemetry/auto-instrumentations-node

${exporterSettings(target)}

# For ES modules, also pass --experimental-loader=@opentelemetry/instrumentation/hook.mjs
node --require @opentelemetry/auto-instrumentations-node/register app.js`;
}

export const SDK_INSTALL = `# In a clone of Lastword
npm run pack:sdk -- --pack-destination /path/to/my-app

cd /path/to/my-app && npm install ./lastword-sdk-*.tgz`;

export function sdkSetup({ endpoint, project, ingestKey }: SetupTarget): string {
  const options = {
    endpoint,
    ...(ingestKey ? { apiKey: ingestKey } : project !== DEFAULT_PROJECT && { project }),
    service: "my-app",
  };
  const lines = Object.entries(options).map(([name, value]) => `  ${name}: ${JSON.stringify(value)},`);
  return `import { setup, wrap } from "lastword-sdk";
import OpenAI from "openai";

setup({
${lines.join("\n")}
});

// Or new Anthropic(), or new GoogleGenAI(). The AI SDK takes lastwordMiddleware().
const openai = wrap(new OpenAI());`;
}

export function pythonSetup(target: SetupTarget): string {
  return `pip install opentelemetry-distro opentelemetry-exporter-otlp-proto-http \\
  opentelemetry-instrumentation-openai-v2

${exporterSettings(target)}

opentelemetry-instrument python app.py`;
}

export function collectorSetup(target: SetupTarget): string {
  const headers = headersFor(target).map(([name, value]) => `\n      ${name}: "${value}"`);
  return `exporters:
  otlphttp/lastword:
    endpoint: ${target.endpoint}${headers.length > 0 ? `\n    headers:${headers.join("")}` : ""}

service:
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [otlphttp/lastword]
    # Some libraries report a call's ending only in a log record.
    logs:
      receivers: [otlp]
      exporters: [otlphttp/lastword]`;
}

/** Sends one cut-off call, timed by the shell so that the command still works tomorrow. */
export function testRequest(target: SetupTarget): string {
  const headers = [["content-type", "application/json"], ...headersFor(target)].map(
    ([name, value]) => `-H '${name}: ${value}'`,
  );
  return `now=$(date +%s)
curl ${target.endpoint}/v1/traces ${headers.join(" ")} -d @- <<EOF
{"resourceSpans": [{"scopeSpans": [{"spans": [{
  "traceId": "$(printf %032x $now)", "spanId": "$(printf %016x $now)", "name": "chat gpt-4o",
  "startTimeUnixNano": "$((now - 2))000000000", "endTimeUnixNano": "\${now}000000000",
  "attributes": [
    {"key": "gen_ai.operation.name", "value": {"stringValue": "chat"}},
    {"key": "gen_ai.request.model", "value": {"stringValue": "gpt-4o"}},
    {"key": "gen_ai.request.max_tokens", "value": {"intValue": 256}},
    {"key": "gen_ai.usage.output_tokens", "value": {"intValue": 256}},
    {"key": "gen_ai.response.finish_reasons", "value": {"stringValue": "length"}}
  ]
}]}]}]}
EOF`;
}

import { DEFAULT_PROJECT } from "@/lib/model/links";
import { type PythonSetup, pythonStart } from "./python-frameworks";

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

function headerSettings(target: SetupTarget): string[] {
  const headers = headersFor(target).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return headers.length > 0 ? [`OTEL_EXPORTER_OTLP_HEADERS=${headers.join(",")}`] : [];
}

function exported(settings: string[]): string {
  return settings.map((setting) => `export ${setting}`).join("\n");
}

export function exporterSettings(target: SetupTarget): string {
  return exported([
    `OTEL_EXPORTER_OTLP_ENDPOINT=${target.endpoint}`,
    "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
    ...headerSettings(target),
    "OTEL_METRICS_EXPORTER=none",
    "OTEL_SERVICE_NAME=my-app",
  ]);
}

/** Where a server hands out its SDKs. */
export const SDK_PATH = "/lastword-sdk.tgz";
export const PYTHON_SDK_PATH = "/lastword-sdk-python.tar.gz";

/** Downloaded first, so that the application's later installs do not depend on this server. */
export function nodeInstall({ endpoint }: SetupTarget): string {
  return `curl -fO ${endpoint}${SDK_PATH}
npm install .${SDK_PATH} openai`;
}

/** With `import()`, so that it runs as an ES module and as CommonJS. */
export const NODE_APP = `import("openai").then(async ({ OpenAI }) => {
  // The limit is too low on purpose: this call will show as Truncated.
  const reply = await new OpenAI().chat.completions.create({
    model: "gpt-4o-mini",
    messages: [{ role: "user", content: "Explain how tides work." }],
    max_completion_tokens: 16,
  });
  console.log(reply.choices[0].message.content);
});`;

function sdkSettings(target: SetupTarget): string {
  return exported([
    `OTEL_EXPORTER_OTLP_ENDPOINT=${target.endpoint}`,
    ...headerSettings(target),
    "OTEL_SERVICE_NAME=my-app",
  ]);
}

export function nodeRun(target: SetupTarget): string {
  return `${sdkSettings(target)}\nnode --import lastword-sdk/register app.js`;
}

/** Where a server in local mode answers as a model would. */
export const STAND_IN_PATH = "/stand-in";

/** Null in team mode, which has no stand-in. */
export function standInSettings({ endpoint, ingestKey }: SetupTarget): string | null {
  return ingestKey ? null : exported([`OPENAI_BASE_URL=${endpoint}${STAND_IN_PATH}/v1`, "OPENAI_API_KEY=none"]);
}

export function pythonSdkInstall({ endpoint }: SetupTarget): string {
  return `curl -fO ${endpoint}${PYTHON_SDK_PATH}
pip install .${PYTHON_SDK_PATH} openai`;
}

export function pythonSdkRun(target: SetupTarget): string {
  return `${sdkSettings(target)}\npython -m lastword app.py`;
}

export function pythonRun(target: SetupTarget, setup: PythonSetup): string {
  return `${exporterSettings(target)}\n${pythonStart(setup)}`;
}

export const COLLECTOR_PORTS = { grpc: 14317, http: 14318 };

export function collectorSetup(target: SetupTarget): string {
  const headers = headersFor(target).map(([name, value]) => `\n      ${name}: "${value}"`);
  return `receivers:
  otlp:
    # The usual ports, 4317 and 4318, are also Lastword's.
    protocols:
      grpc:
        endpoint: localhost:${COLLECTOR_PORTS.grpc}
      http:
        endpoint: localhost:${COLLECTOR_PORTS.http}

exporters:
  # Before Collector 0.144, write otlphttp for otlp_http, here and below.
  otlp_http/lastword:
    endpoint: ${target.endpoint}${headers.length > 0 ? `\n    headers:${headers.join("")}` : ""}

service:
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [otlp_http/lastword]
    # Some libraries report a call's ending only in a log record.
    logs:
      receivers: [otlp]
      exporters: [otlp_http/lastword]`;
}

/** This server as a container on its machine names it, or null if its own address works there too. */
export function dockerEndpoint({ endpoint }: SetupTarget): string | null {
  const url = new URL(endpoint);
  if (!/^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)) return null;
  url.hostname = "host.docker.internal";
  return url.origin;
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

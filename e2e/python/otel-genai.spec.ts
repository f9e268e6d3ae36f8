import { type ScriptedTurn, script } from "@/testing/provider/stand-in";
import { test } from "../sdk/fixtures";
import { shell } from "../support/shell";
import { expect } from "../support/test";
import { environmentFor } from "./environment";

const OPENAI = ["openAiChat", "openAiResponses"];
const ALL = [...OPENAI, "anthropic"];

/** What the coverage profile promises: the chips and marks of each ending. */
const ENDINGS: [apis: string[], way: string, turn: ScriptedTurn, shown: string[]][] = [
  [ALL, "plain", "stop", []],
  [ALL, "plain", "tool_call", []],
  [ALL, "plain", "cut_off", ["truncated"]],
  [ALL, "plain", "empty", ["empty_response"]],
  [ALL, "plain", "rate_limit", ["failed"]],
  [OPENAI, "plain", "output_block", ["blocked"]],
  [OPENAI, "plain", "refusal", []],
  [["anthropic"], "plain", "refusal", ["refusal"]],
  [ALL, "streamed", "stop", []],
  [ALL, "streamed", "cut_off", ["truncated"]],
  [OPENAI, "streamed", "no_finish", ["not_reported"]],
  [OPENAI, "broken", "reset", ["stream_cut", "failed"]],
  [OPENAI, "left", "stop", ["not_reported"]],
  // Anthropic's client adds a span of its own, which knows.
  [["anthropic"], "left", "stop", ["cancelled"]],
];

for (const capture of ["NO_CONTENT", "SPAN_ONLY"]) {
  test(`OpenTelemetry's instrumentations show what their profile says, with ${capture}`, async ({
    provider,
    project,
    request,
    baseURL,
  }) => {
    test.slow();
    const cases = ENDINGS.flatMap(([apis, way, turn, shown]) =>
      apis.map((api) => ({ name: `${api}.${way}.${turn}`, api, way, turn, shown })),
    );
    await shell("opentelemetry-instrument python drivers/provider_clients.py", import.meta.dirname, {
      ...(await environmentFor("otel-genai")),
      CASES: JSON.stringify(cases.map(({ name, api, way, turn }) => ({ name, api, way, prompt: script(name, turn) }))),
      PROVIDER_URL: provider.url,
      OTEL_EXPORTER_OTLP_ENDPOINT: baseURL,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
      OTEL_EXPORTER_OTLP_HEADERS: `x-lastword-project=${project.slug}`,
      OTEL_METRICS_EXPORTER: "none",
      OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: capture,
    });

    const list = async (query: string) =>
      (await (await request.get(project.url(`/api/v1/traces?limit=500${query}`))).json()).traces;
    const found = (await list("")).map(({ name, call_count, chips, marks }) => [
      name,
      [call_count, ...chips, ...marks],
    ]);
    expect(Object.fromEntries(found)).toEqual(
      Object.fromEntries(cases.map(({ name, shown }) => [name, [1, ...shown]])),
    );
    expect(await list("&sender=otel-python-genai&model=gpt-test")).toHaveLength(
      cases.filter(({ api }) => OPENAI.includes(api)).length,
    );
  });
}

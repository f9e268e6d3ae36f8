import { expect, test } from "vitest";
import { filterWith } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { seenStack } from "./seen-stack";

const ingest = await createTestIngest();
const TRUNCATED = filterWith({ cause: ["output_truncated"] });
const IN_PYTHON = { "service.name": "helpdesk", "telemetry.sdk.language": "python" };

const cut = (provider, model, given = {}) =>
  call({ finish: "length", model, ...given, attributes: { "gen_ai.provider.name": provider, ...given.attributes } });
const by = (client) => ({ scope: "lastword-sdk", attributes: { "lastword.client": client } });

test.each([
  ["anthropic_vertex", undefined, cut("gcp.vertex_ai", "claude-sonnet-4-5")],
  ["anthropic_vertex", undefined, cut("anthropic", "claude-sonnet-4-5@20250929")],
  ["gemini", undefined, cut("gcp.vertex_ai", "gemini-2.5-pro")],
  ["bedrock", undefined, cut("aws.bedrock", "us.anthropic.claude-opus-4-7")],
  ["anthropic_bedrock", undefined, cut("aws.bedrock", "us.anthropic.claude-opus-4-7", by("anthropic"))],
  ["openai", undefined, cut("gcp.gemini", "gemini-2.5-pro", by("openai"))],
  ["openai", undefined, cut("openrouter", "anthropic/claude-sonnet-4.5")],
  ["openai_responses", undefined, cut("openai.responses", "gpt-5")],
  ["openai_responses", undefined, cut("openai", "gpt-5", { attributes: { "openai.api.type": "responses" } })],
  ["anthropic", "ai_sdk", cut("anthropic", "claude-sonnet-4-5", by("ai-sdk"))],
  ["openai", "ai_sdk", cut("openai", "gpt-4o", { scope: "gen_ai" })],
  ["openai", "langgraph", cut("openai", "gpt-4o", { scope: "opentelemetry.instrumentation.genai.langchain" })],
])("call %# gets the code for %s under the framework %s", async (api, framework, sent) => {
  const scope = await ingest.newProject();
  await scope.send([sent]);
  expect(await seenStack(scope, TRUNCATED)).toMatchObject({ api, framework });
});

test("the calls with the cause decide, then a step's own trace, then any call", async () => {
  const scope = await ingest.newProject();
  const agent = span({ resource: IN_PYTHON });
  const tool = span({ parent: agent, failed: true, attributes: { "gen_ai.operation.name": "execute_tool" } });
  const asked = call({ parent: agent, model: "gemini-2.5-pro", attributes: { "gen_ai.provider.name": "gcp.gemini" } });
  await scope.send([
    call(),
    call(),
    cut("anthropic", "claude-sonnet-4-5", { resource: IN_PYTHON }),
    agent,
    tool,
    asked,
  ]);
  const seen = (cause) => seenStack(scope, filterWith({ cause: [cause] }));
  expect(await seen("output_truncated")).toMatchObject({ api: "anthropic", language: "python" });
  expect(await seen("tool_error")).toMatchObject({ api: "gemini", language: "python" });
  expect(await seen("timeout")).toMatchObject({ api: "openai", language: undefined });
});

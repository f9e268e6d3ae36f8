import { expect, test } from "vitest";
import { ATTRIBUTE_KEYS, FACT_KEYS } from "./packed-keys";
import { ATTRIBUTE_PAIRS, FACT_PAIRS } from "./packed-pairs";
import { packerFor } from "./packing";
import { toIncomingSpan, toResource, toStoredSpan } from "./span-rows";

const facts = {
  provider: "PROVIDER",
  model: "MODEL",
  finish: ["FINISH"],
  usage: { input: 1, output: 2 },
  maxTokens: 3,
  tools: [{ name: "TOOL" }],
  own: { operation: "OPERATION", session: "SESSION", user: "USER" },
};

// Stored spans hold these letters, each for the pair at its place. None of them may change.
const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const FACTS = `
  kind="call" kind="tool" kind="agent" kind="wrapper" kind="detail" kind="embedding" sender="otel"
  sender="openinference" sender="openllmetry" sender="vercel-ai" sender="lastword-sdk" provider="openai"
  provider="anthropic" provider="gemini" finish=["stop"] finish=["tool_calls"] finish=["end_turn"]
  finish=["tool_use"] streaming=true streaming=false`;
const ATTRIBUTES = `
  gen_ai.provider.name="PROVIDER" gen_ai.system="PROVIDER" gen_ai.request.model="MODEL"
  gen_ai.response.model="MODEL" gen_ai.response.finish_reasons=["FINISH"] gen_ai.usage.input_tokens=1
  gen_ai.usage.output_tokens=2 gen_ai.request.max_tokens=3 gen_ai.tool.name="TOOL" gen_ai.agent.name="OPERATION"
  gen_ai.conversation.id="SESSION" session.id="SESSION" user.id="USER" llm.provider="PROVIDER"
  llm.system="PROVIDER" llm.model_name="MODEL" llm.token_count.prompt=1 llm.token_count.completion=2
  ai.model.id="MODEL" ai.response.model="MODEL" ai.telemetry.functionId="OPERATION" gen_ai.operation.name="chat"
  gen_ai.operation.name="execute_tool" gen_ai.operation.name="invoke_agent" gen_ai.operation.name="embeddings"
  gen_ai.operation.name="generate_content" gen_ai.provider.name="gcp.gemini" gen_ai.provider.name="gcp.vertex_ai"
  gen_ai.provider.name="aws.bedrock" gen_ai.provider.name="azure.ai.openai" gen_ai.tool.type="function"
  openinference.span.kind="LLM" openinference.span.kind="CHAIN" openinference.span.kind="TOOL"
  openinference.span.kind="AGENT" input.mime_type="application/json" input.mime_type="text/plain"
  output.mime_type="application/json" output.mime_type="text/plain" server.address="api.openai.com"
  server.address="api.anthropic.com" server.port=443 server.port=5432 url.scheme="https" url.scheme="http"
  http.request.method="POST" http.request.method="GET" http.response.status_code=200 db.system.name="postgresql"
  db.operation.name="SELECT"`;

test.each([
  ["fact", FACT_KEYS, FACT_PAIRS, FACTS],
  ["attribute", ATTRIBUTE_KEYS, ATTRIBUTE_PAIRS, ATTRIBUTES],
])("each %s pair keeps the letter that it is stored as", (_, keys, pairs, stored) => {
  const packer = packerFor(keys, { pairs });
  for (const [at, pair] of stored.trim().split(/\s+/).entries()) {
    const [key, value] = pair.split("=");
    const object = { [key]: JSON.parse(value) };
    expect(packer.pack(object, facts), pair).toEqual([LETTERS[at]]);
    expect(packer.unpack([LETTERS[at]], facts)).toEqual(object);
  }
});

const rowOf = (span) => toIncomingSpan("trace", span, 0, toResource(1, {}, undefined)).row;

test.each([
  [facts, { "gen_ai.request.model": "MODEL", "gen_ai.response.model": "MODEL-2", "user.id": "USER", a: "b" }],
  [facts, { "gen_ai.usage.input_tokens": "1", "gen_ai.response.finish_reasons": "FINISH", "server.port": "443" }],
  [
    { kind: "call", finish: ["stop", "length"], usage: { input: 0, audioInput: 4 } },
    { "gen_ai.response.finish_reasons": ["stop"] },
  ],
  [{}, { "gen_ai.request.model": "MODEL", "gen_ai.response.finish_reasons": [] }],
])("a value that is only nearly a usual one reads back as it was sent", (facts, attributes) => {
  expect(toStoredSpan(rowOf({ facts, attributes, events: [] }), undefined)).toEqual(
    expect.objectContaining({ facts, attributes }),
  );
});

test("a row that was stored without letters still reads", () => {
  const span = toStoredSpan({ facts: '[1,"call",4,{"input":7}]', details: '[[0,"chat",6,7]]' }, undefined);
  expect(span.facts).toEqual({ kind: "call", usage: { input: 7 } });
  expect(span.attributes).toEqual({ "gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 7 });
});

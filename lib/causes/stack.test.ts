import { readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { deriveRun } from "@/testing/frameworks/reading";
import { readRecording } from "@/testing/frameworks/recordings";
import { stackFor, stackOfCall } from "./stack";

const FIXTURES = path.join(import.meta.dirname, "../../testing/fixtures");
const RECORDINGS = readdirSync(FIXTURES, { recursive: true, encoding: "utf8" }).filter((file) =>
  file.endsWith(".json"),
);

test.each([
  ["runs/ai-sdk.", "ai_sdk"],
  ["runs/langgraph-langfuse.", "langgraph"],
  ["runs/langgraph-openinference.", "langgraph"],
  ["runs/langgraph-traceloop.", "langgraph"],
  ["frameworks/langgraph/", "langgraph"],
  ["frameworks/langgraph-langsmith/", "langgraph"],
  ["frameworks/pydantic-ai/", undefined],
  ["frameworks/litellm/", undefined],
])("the calls recorded in %s get the code of %s", (prefix, framework) => {
  const seen = RECORDINGS.filter((file) => file.startsWith(prefix)).flatMap((file) => {
    const spans = deriveRun(readRecording(path.join(FIXTURES, file)));
    return spans.filter(({ role }) => role === "call").map((call) => stackOfCall(call, spans).framework);
  });
  expect(new Set(seen)).toEqual(new Set([framework]));
});

test("the reader's choices overrule what was seen, unless they are nonsense", () => {
  const seen = { api: "gemini", framework: "ai_sdk", language: "python" };
  expect(stackFor({ api: "nonsense", framework: "nonsense", language: null }, seen)).toEqual(seen);
  expect(stackFor({ api: "bedrock", framework: "none", language: "typescript" }, seen)).toEqual({
    api: "bedrock",
    language: "typescript",
  });
});

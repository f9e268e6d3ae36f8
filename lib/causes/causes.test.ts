import { transformSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import { APIS, apiOf, LANGUAGES } from "./apis";
import { code } from "./code";
import { apiFor, evidenceSpan } from "./evidence";
import { FRAMEWORK_GUIDES, FRAMEWORKS, frameworkFor, limitIn } from "./frameworks";
import { CAUSE_GROUPS } from "./groups";
import { CAUSE_GUIDES, firstStep } from "./index";
import { renderSnippet, valuesAfter } from "./render-snippet";

describe.each(CAUSE_KEYS)("%s", (key) => {
  const guide = CAUSE_GUIDES[key];

  test("has distinct fix ids, plain one-line titles and paired backticks", () => {
    expect(new Set(guide.fixes.map(({ id }) => id)).size).toBe(guide.fixes.length);
    for (const line of [guide.title, guide.summary, ...guide.fixes.map(({ title }) => title)]) {
      expect(line).toMatch(/^[^`\n]{7,120}$/);
    }
    const notes = [guide.signals, ...guide.fixes.map((fix) => fix.notes)].flatMap((texts) =>
      Object.values(texts ?? {}),
    );
    const prose = [
      ...guide.happened,
      ...guide.confirm,
      ...guide.avoid,
      ...guide.fixes.map(({ body }) => body),
      ...notes,
    ];
    expect(prose.filter((text) => text.split("`").length % 2 === 0)).toEqual([]);
    const ids = guide.fixes.map(({ id }) => id);
    expect(ids).toEqual(expect.arrayContaining(guide.fixes.flatMap(({ rulesOut = [] }) => rulesOut)));
    expect(guide.related).not.toContain(key);
  });

  test("has snippets with nothing left unfilled, whose TypeScript parses", () => {
    const snippets = guide.fixes.flatMap(({ snippet }) => snippet ?? []);
    expect(snippets).not.toEqual([]);
    for (const snippet of snippets) {
      for (const api of APIS) {
        for (const language of LANGUAGES)
          expect(renderSnippet(snippet, api, language)).not.toMatch(/\$\{|\[object|NaN/);
      }
    }
    const bodies = snippets.flatMap((snippet) => APIS.map((api) => renderSnippet(snippet, api, "typescript")));
    const source = bodies.map((body) => `(async () => {\n${body.replaceAll(/^import .*$/gm, "")}\n});`).join("\n");
    expect(() => transformSync(source, { loader: "ts" })).not.toThrow();
  });
});

test.each(FRAMEWORKS)("%s sets its limit by its own name, in TypeScript that parses", (key) => {
  const { setting, recipes } = FRAMEWORK_GUIDES[key];
  for (const [language, name] of Object.entries(setting)) {
    expect(recipes.limit[language](14)).toMatch(new RegExp(`${name.match(/\w+/g).at(-1)}\\D{1,15}14\\b`));
  }
  for (const { typescript, note = "" } of Object.values(recipes)) {
    expect(note.split("`").length % 2).toBe(1);
    const body = typescript?.(14).replaceAll(/^import .*$/gm, "") ?? "";
    expect(() => transformSync(`(async () => {\n${body}\n});`, { loader: "ts" })).not.toThrow();
  }
});

test("the framework is the reader's choice, else that of their runs, and counts in its own unit", () => {
  expect([null, "nonsense", "mastra", "none"].map((chosen) => frameworkFor(chosen, "crewai"))).toEqual([
    "crewai",
    "crewai",
    "mastra",
    undefined,
  ]);
  expect([limitIn("langgraph", 14), limitIn("mastra", 14), limitIn(undefined, 14)]).toEqual([28, 14, 14]);
});

test("the index lists every cause once", () => {
  expect(CAUSE_GROUPS.flatMap(({ causes }) => causes).toSorted()).toEqual(CAUSE_KEYS.toSorted());
});

test.each([
  ["openai", "max_completion_tokens: 1024", "max_completion_tokens=1024"],
  ["openai_responses", "max_output_tokens: 1024", "max_output_tokens=1024"],
  ["anthropic", "max_tokens: 1024", "max_tokens=1024"],
  ["gemini", "maxOutputTokens: 1024", '"max_output_tokens": 1024'],
  ["bedrock", "maxTokens: 1024", '"maxTokens": 1024'],
] as const)("raising a limit of 256 names the parameter of %s", (api, typescript, python) => {
  const { snippet } = CAUSE_GUIDES.output_truncated.fixes[0];
  expect(renderSnippet(snippet, api, "typescript", valuesAfter(256))).toContain(typescript);
  expect(renderSnippet(snippet, api, "python", valuesAfter(256))).toContain(python);
});

test("a suggested limit is always above the one that was reached", () => {
  expect([undefined, 256, 4096, 8192].map((limit) => valuesAfter(limit).limit)).toEqual([2048, 1024, 8192, 16384]);
});

test("the first step is the first fix's title", () => {
  expect(firstStep("provider_refusal")).toBe("Check the stop reason before you read the text");
});

test("a value of several lines is indented like its first", () => {
  expect(code`
    try:
        reply = ${"ask(\n    model,\n)"}`).toBe("try:\n    reply = ask(\n        model,\n    )");
});

test.each([
  ["aws.bedrock", undefined, "bedrock"],
  ["gcp.vertex_ai", undefined, "gemini"],
  ["anthropic", undefined, "anthropic"],
  ["azure.ai.openai", "length", "openai"],
  ["openai", "max_output_tokens", "openai_responses"],
  ["groq", undefined, "openai"],
])("%s ending with %s gets the steps for %s", (provider, word, api) => {
  expect(apiOf(provider, word)).toBe(api);
});

test("the reader's choice of API beats the call's provider, which beats the project's", () => {
  const call = { provider: "anthropic", outcome: {} };
  expect(apiFor({ chosen: "bedrock", call, providers: ["gcp.gemini"] })).toBe("bedrock");
  expect(apiFor({ chosen: "nonsense", call, providers: ["gcp.gemini"] })).toBe("anthropic");
  expect(apiFor({ chosen: null, providers: ["gcp.gemini"] })).toBe("gemini");
});

test("evidence is only ever a span that ended this way", () => {
  const spans = [
    { span: { spanId: "ok" }, cause: null, chips: [], marks: [] },
    { span: { spanId: "failed" }, cause: "timeout", chips: [], marks: ["failed"] },
    { span: { spanId: "cut" }, cause: "output_truncated", chips: ["truncated"], marks: [] },
    { span: { spanId: "both" }, cause: "output_truncated", chips: ["truncated", "empty_response"], marks: [] },
  ];
  const found = (key, spanId) => evidenceSpan(spans, key, spanId)?.span.spanId;
  expect(found("output_truncated", "both")).toBe("both");
  expect(found("output_truncated", "ok")).toBe("cut");
  expect(found("empty_response", null)).toBe("both");
  expect(found("rate_limit", "failed")).toBeUndefined();
});

import { transformSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import { code } from "./code";
import { evidenceSpan } from "./evidence";
import { limitPast } from "./fit/suggest-limit";
import { FRAMEWORK_GUIDES, FRAMEWORKS, frameworkFor, limitIn } from "./frameworks";
import { CAUSE_GROUPS } from "./groups";
import { CAUSE_GUIDES, firstStep } from "./index";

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

test("a suggested limit is always above the one that was reached", () => {
  expect([256, 4096, 8192].map(limitPast)).toEqual([1024, 8192, 16384]);
});

test("the first step is the first fix's title", () => {
  expect(firstStep("provider_refusal")).toBe("Check the stop reason before you read the text");
});

test("a value of several lines is indented like its first", () => {
  expect(code`
    try:
        reply = ${"ask(\n    model,\n)"}`).toBe("try:\n    reply = ask(\n        model,\n    )");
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

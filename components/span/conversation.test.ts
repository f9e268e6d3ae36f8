import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { OutcomeFields } from "@/lib/outcome/names";
import type { SpanContent } from "@/lib/spans/types";
import { Conversation } from "./conversation";

const content: SpanContent = {
  input: [{ role: "user", parts: [{ type: "text", text: "<img src=x>" }] }],
  output: [{ role: "assistant", parts: [{ type: "text", text: "The first half" }] }],
};

const render = (outcome: OutcomeFields, more: Partial<SpanContent> = {}) =>
  renderToStaticMarkup(createElement(Conversation, { content: { ...content, ...more }, outcome }));

test("messages stay text", () => {
  expect(render({})).toContain("&lt;img src=x&gt;");
});

test("the cut is marked after the answer's last words, and only on a cut answer", () => {
  expect(render({ truncated: true })).toMatch(/The first half<span.*Truncated here/);
  expect(render({ finish_normalized: "stop" })).not.toContain("Truncated here");
});

test("the cap is stated when text was left out", () => {
  expect(render({}, { capped: true })).toContain("at most 32,000 characters");
  expect(render({})).not.toContain("at most");
});

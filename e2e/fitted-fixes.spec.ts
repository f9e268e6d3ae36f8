import type { Page } from "@playwright/test";
import { call, expect, expectAccessible, span, test } from "./support/test";

const diagnosis = (page: Page) => page.getByRole("region", { name: "Diagnosis" });
const firstFix = (page: Page) => page.locator("#fix").getByRole("heading", { level: 3 }).first();

function cutOff(operation: string, attributes = {}) {
  return call({ finish: "length", attributes: { "gen_ai.agent.name": operation, ...attributes } });
}

test("each operation, and each call, gets the fix that fits it", async ({ page, project }) => {
  const thinking = { "gen_ai.usage.reasoning.output_tokens": 250 };
  const full = cutOff("plan", {
    "gen_ai.response.finish_reasons": ["model_context_window_exceeded"],
    "gen_ai.usage.output_tokens": 40,
  });
  await project.send([
    cutOff("plan", thinking),
    cutOff("plan", thinking),
    cutOff("plan", thinking),
    full,
    cutOff("title"),
  ]);
  await page.goto(project.url("/causes/output_truncated"));
  await expect(diagnosis(page).getByRole("heading")).toHaveText("Reasoning used the budget");
  await expect(firstFix(page)).toContainText("If reasoning used the budget");
  await expectAccessible(page);

  await diagnosis(page).getByRole("link", { name: "title" }).click();
  await expect(diagnosis(page).getByRole("heading")).toHaveText("The limit of 256 is too low for these answers");
  await expect(page.getByRole("region", { name: "Suggested limit" })).toContainText(/1024or more.*only a lower bound/);

  await page.goto(project.url(`/causes/output_truncated?trace=${full.traceId}&span=${full.spanId}`));
  await expect(diagnosis(page).getByRole("heading")).toHaveText("The context window filled");
  await expect(firstFix(page)).toContainText("shorten the input");
  await expect(page.getByRole("region", { name: "Suggested limit" })).toHaveCount(0);

  const fromApi = async (query: string) =>
    (await page.request.get(project.url(`/api/v1/causes/output_truncated?${query}`))).json();
  const { diagnoses, other_operations } = await fromApi("");
  expect(diagnoses[0]).toMatchObject({ title: "Reasoning used the budget", fix: "reasoning-budget" });
  const { suggestion, fixes } = await fromApi(`${other_operations[0].filter}&api=anthropic&language=python`);
  expect(suggestion).toMatchObject({ setting: "max_tokens", from: 256, to: 1024, lower_bound: true });
  expect(fixes[0].code.text).toContain("max_tokens=1024");
  expect((await fromApi(`trace=${full.traceId}`)).fixes[0].id).toBe("shrink-input");
});

test("a rate limit is explained by how it was retried", async ({ page, project }) => {
  const parent = span({ durationMs: 5000 });
  const attributes = { "lastword.error_kind": "rate_limit", "lastword.retry_after_ms": 4000 };
  const attempt = (afterMs: number) =>
    call({ parent, failed: true, start: parent.start + afterMs, durationMs: 100, attributes });
  await project.send([parent, attempt(0), attempt(350), attempt(700)]);
  await page.goto(project.url("/causes/rate_limit"));
  await expect(diagnosis(page)).toContainText("It asked for 4.00 s, and the next call came after 250 ms.");
  await expect(diagnosis(page)).toContainText("Retried in vain 1");
  await expect(firstFix(page)).toContainText("wait as long as the provider asks");
});

test("a blocked answer is told from a blocked prompt", async ({ page, project }) => {
  const prompt = call({
    attributes: { "lastword.finish_normalized": "content_filter", "lastword.block_source": "provider_prompt" },
  });
  await project.send([prompt, call({ finish: "content_filter" }), call({ finish: "content_filter" })]);
  await page.goto(project.url("/causes/provider_refusal"));
  await expect(diagnosis(page)).toContainText("Blocked on the prompt 1Blocked on the answer 2");
  await expect(firstFix(page)).toContainText("If the answer was blocked");
  await page.goto(project.url(`/causes/provider_refusal?trace=${prompt.traceId}`));
  await expect(firstFix(page)).toContainText("If the prompt was declined");
});

test("at the model's maximum the task is split, in the sender's language until the reader chooses", async ({
  page,
  project,
}) => {
  const full = { "gen_ai.request.max_tokens": 16_384, "gen_ai.usage.output_tokens": 16_384 };
  const resource = { "service.name": "docs", "telemetry.sdk.language": "python" };
  await project.send([call({ finish: "length", attributes: full, resource })]);
  await page.goto(project.url("/causes/output_truncated"));
  await expect(diagnosis(page)).toContainText("gpt-4o writes at most 16,384 tokens");
  await expect(firstFix(page)).toContainText("split the task");
  await expect(page.locator("#raise-limit")).toHaveCount(0);
  const check = page.locator("#check-finish pre");
  await expect(check).toContainText("max_completion_tokens=16384");
  const reply = await (await page.request.get(project.url("/api/v1/causes/output_truncated"))).json();
  expect(reply.fixes[1].code.language).toBe("python");
  expect(JSON.stringify(reply)).not.toContain("32768");

  // A click that comes before the page's scripts is lost.
  await expect(async () => {
    await page.getByRole("button", { name: "TypeScript" }).click();
    await expect(check).toContainText("max_completion_tokens: 16384", { timeout: 1000 });
  }).toPass();
  await page.reload();
  await expect(check).toContainText("max_completion_tokens: 16384");
  await page.getByRole("combobox", { name: "Framework" }).selectOption("AI SDK");
  await expect(check).toContainText("maxOutputTokens: 16384");
});

import { CAUSE_GUIDES } from "@/lib/causes";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import { call, expect, expectAccessible, test } from "./support/test";

const anthropic = { "gen_ai.provider.name": "anthropic" };

test("every cause has a page of its own fix steps", async ({ page, project }) => {
  test.slow();
  for (const key of CAUSE_KEYS) {
    const { title, fixes } = CAUSE_GUIDES[key];
    await page.goto(project.url(`/causes/${key}`));
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
    await expect(page.getByRole("heading", { level: 3 })).toHaveText(fixes.map((fix) => fix.title));
    await expect(page.locator("pre")).toHaveCount(fixes.filter((fix) => fix.snippet).length);
  }
  await page.goto("/causes/provider_refusal");
  await expect(page.getByText("lastword drill --only refused,blocked -- COMMAND")).toBeVisible();
});

test("the index leads from what is happening to its fix steps and its traces", async ({ page, project }) => {
  await project.send([call({ finish: "length" }), call({ finish: "length" }), call({ finish: "refusal" }), call()]);
  await page.goto(project.url("/causes"));
  const active = page.getByRole("listitem").filter({ hasText: /\d traces?$/ });
  await expect(active).toHaveText([/^Truncated.*2 traces$/, /^Blocked or Refusal.*1 trace$/]);
  await expectAccessible(page);

  await active.getByRole("link", { name: "Truncated" }).click();
  await expect(page.getByText(/^50(\.0)?% of 4 calls$/)).toBeVisible();
  await expect(page.getByRole("table", { name: "Recent examples" }).getByRole("link")).toHaveCount(2);
  await page.getByRole("link", { name: "2 calls in 2 traces" }).click();
  await expect(page).toHaveURL(/\/traces\?cause=output_truncated&project=/);
  await expect(page.getByText("2 calls in 2 traces")).toBeVisible();
});

test("a call's page shows its evidence, and code for its provider in the chosen language", async ({
  page,
  project,
}) => {
  const cut = call({
    finish: "length",
    attributes: { ...anthropic, "gen_ai.response.finish_reasons": ["max_tokens"] },
  });
  await project.send([cut, call({ finish: "length" }), call({ finish: "length" })]);
  await page.goto(project.url(`/causes/output_truncated?trace=${cut.traceId}&span=${cut.spanId}`));
  const evidence = page.getByRole("region", { name: "Evidence" });
  await expect(evidence).toContainText("max_tokens");
  await expect(evidence).toContainText("256 / 256");
  const firstFix = page.locator("#raise-limit pre");
  await expect(firstFix).toContainText(/client\.messages\.create.*max_tokens: 1024/s);
  await expectAccessible(page);

  // A click that comes before the page's scripts is lost.
  await expect(async () => {
    await page.getByRole("button", { name: "Python" }).click();
    await expect(firstFix).toContainText("max_tokens=1024", { timeout: 1000 });
  }).toPass();
  await page.getByRole("combobox", { name: "Provider" }).selectOption("Gemini");
  await expect(firstFix).toContainText('"max_output_tokens": 1024');

  // With no call to go by, the most affected provider is shown. The language is remembered.
  await page.goto(project.url("/causes/output_truncated"));
  await expect(firstFix).toContainText("max_completion_tokens=");
});

test("a cause page fits a phone and is accessible in the dark", async ({ page, project }) => {
  await project.send([call({ finish: "refusal", attributes: anthropic })]);
  await page.setViewportSize({ width: 375, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(project.url("/causes/provider_refusal"));
  await expect(page.getByRole("link", { name: "1 call in 1 trace" })).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
  await expectAccessible(page);
});

test("a bad link says what is wrong with it", async ({ page, project }) => {
  await page.goto(project.url("/causes/timeout?range=soon"));
  await expect(page.getByText('"soon" is not a range')).toBeVisible();
  await page.goto(project.url("/causes/timeout?trace=not-an-id"));
  await expect(page.getByText("The trace in this link is not in this project")).toBeVisible();
  expect((await page.goto(project.url("/causes/constructor")))?.status()).toBe(404);
});

test("a step limit's code follows the chosen framework, in its own unit and language", async ({ page, project }) => {
  await page.goto(project.url("/causes/step_limit"));
  const step = page.locator("#raise-steps");
  await expect(step).toContainText("step < 20");
  await page.getByRole("combobox", { name: "Framework" }).selectOption("LangGraph");
  await expect(step).toContainText("recursionLimit: 40");
  await page.getByRole("combobox", { name: "Framework" }).selectOption("Pydantic AI");
  await expect(step).toContainText("request_limit=20");
});

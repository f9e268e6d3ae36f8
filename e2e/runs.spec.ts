import type { Page } from "@playwright/test";
import { call, expect, expectAccessible, span, type TestAttributes, type TestSpan, test } from "./support/test";
import { panel, rows, runLine, selectedSpan, spanDetail, visit } from "./support/trace-pages";

/** An agent with one call under it for each finish word. */
function agent(name: string, minutesAgo: number, finishes: string[], attributes: TestAttributes = {}): TestSpan[] {
  const root = span({
    name,
    start: Date.now() - minutesAgo * 60_000,
    durationMs: 1000 * finishes.length,
    attributes: { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name, ...attributes },
  });
  const calls = finishes.map((finish, n) =>
    call({ parent: root, name: `step ${n + 1}`, finish, start: root.start + 1000 * n, durationMs: 900 }),
  );
  return [root, ...calls];
}

const CHAT = { "session.id": "chat" };
const traffic = () => [
  ...agent("recovers", 1, ["length", "stop"], CHAT),
  ...agent("cut", 2, ["stop", "length"], CHAT),
  ...agent("declines", 3, ["refusal"]),
  ...agent("silent", 4, ["tool_calls"], CHAT),
  span({ name: "GET /health", start: Date.now() - 300_000 }),
];

const endingFacet = (page: Page) => page.getByRole("group", { name: "Ending" });

test("a row leads with its ending, and every count of runs agrees with its list", async ({ page, project }) => {
  await project.send(traffic());
  await visit(page, project.url("/traces?show=all"));
  await expect(rows(page)).toHaveText([
    /recoversAnsweredTruncated/,
    /cutTruncated256 \/ 256 tokens/,
    /declinesRefusalgpt/,
    /silentEnded on a tool/,
    /GET \/health/,
  ]);
  await expect(endingFacet(page).locator("label")).toHaveText([
    "Answered1",
    "Ended badly2",
    "Truncated1",
    "Refusal1",
    "Ended on a tool1",
  ]);

  await page.getByRole("link", { name: "2 runs ended badly" }).click();
  await expect(page.getByRole("heading", { name: "2 runs" })).toBeVisible();
  await expect(page.getByText(/^50(\.0)?% of 4 finished runs$/)).toBeVisible();
  await expect(page.getByRole("img", { name: /^Runs over time by ending/ })).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "gpt-4o 2" })).toBeVisible();
  await expect(rows(page)).toHaveText([/cut/, /declines/]);
  await expectAccessible(page);

  await endingFacet(page).getByRole("checkbox", { name: "Truncated, 1 run" }).click();
  await expect(page).toHaveURL(/ending=truncated&/);
  await expect(rows(page)).toHaveText([/cut/]);
  await page.getByRole("button", { name: "Export" }).click();
  await expect(page.getByRole("group", { name: "1 run" })).toBeVisible();
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Views" }).click();
  await page.getByLabel("Save this list as").fill("Cut off");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: "Cut off" })).toHaveAttribute("href", /ending=truncated/);

  await page.goto(project.url("/traces?ending=waiting"));
  await expect(page.getByRole("heading", { name: "No runs match" })).toBeVisible();
});

test("a trace opens on the span that decided its ending, unless the link picks another", async ({ page, project }) => {
  const spans = traffic();
  await project.send(spans);
  await visit(page, project.url("/traces"));
  await rows(page).getByRole("link", { name: "cut", exact: true }).click();
  await expect(selectedSpan(page).getByRole("img", { name: "Decided the ending" })).toBeVisible();
  await expect(runLine(page)).toContainText(/^Truncated.*limit/);
  await expect(runLine(page).getByRole("link", { name: "How to fix" })).toHaveAttribute(
    "href",
    /^\/causes\/output_truncated\?trace=/,
  );

  await rows(page).getByRole("link", { name: "recovers" }).click();
  await expect(runLine(page)).toContainText("Answered");
  await expect(selectedSpan(page)).toContainText("step 2");

  await visit(page, project.url(`/traces/${spans[0].traceId}?ending=answered&outcome=truncated`));
  await expect(selectedSpan(page)).toContainText("step 1");
  await runLine(page).getByRole("button", { name: "Show the span" }).click();
  await expect(selectedSpan(page)).toContainText("step 2");
});

test("a run shows as running and is in no count, until its root arrives", async ({ page, context, project }) => {
  const [root, first, second] = agent("slow", 1, ["length", "stop"]);
  await project.send([first, ...agent("quick", 0.5, ["stop"])]);
  const answered = await context.newPage();
  await answered.goto(project.url("/traces?ending=answered"));
  await expect(rows(answered)).toHaveText([/quick/]);

  await visit(page, project.url("/traces"));
  await expect(rows(page).last()).toContainText("RunningTruncated");
  await expect(endingFacet(page).locator("label")).toHaveText(["Answered1"]);
  await rows(page).last().getByRole("link").first().click();
  await expect(runLine(page)).toContainText("Running");

  await project.send([second, root]);
  await expect(runLine(page)).toContainText("Answered");
  await expect(panel(page).getByRole("treeitem")).toHaveCount(3);
  await expect(rows(page).last()).toContainText("slowAnsweredTruncated");
  await answered.getByRole("button", { name: "1 new run" }).click();
  await expect(rows(answered)).toHaveText([/quick/, /slowAnswered/]);
});

test("an agent behind a route is shown by its name, and its step limit leads to the fix", async ({ page, project }) => {
  const [planner, ...calls] = agent("planner", 1, ["tool_calls", "tool_calls"], { "lastword.ending": "step_limit" });
  const request = { ...planner, spanId: span().spanId, name: "POST /", attributes: {} };
  await project.send([request, { ...planner, parentSpanId: request.spanId }, ...calls]);
  await visit(page, project.url("/traces?ending=step_limit"));
  await expect(rows(page)).toHaveText([/plannerStep limitgpt-4o/]);
  await rows(page).getByRole("link", { name: "planner" }).click();
  await expect(selectedSpan(page)).toContainText("plannerStep limit");
  await spanDetail(page).getByRole("link", { name: "How to fix" }).click();
  await expect(page).toHaveURL(/\/causes\/step_limit\?/);
});

test("an interrupt is shown as waiting, and not as an error", async ({ page, project }) => {
  const [root, ...calls] = agent("approves", 1, ["tool_calls"], { "error.type": "GraphInterrupt" });
  await project.send([{ ...root, failed: true }, ...calls]);
  await visit(page, project.url("/traces"));
  await expect(rows(page)).toHaveText([/approvesWaitinggpt-4o/]);
  await rows(page).getByRole("link", { name: "approves" }).click();
  await expect(spanDetail(page)).toContainText("control flow");
  await expect(page.getByRole("tree")).not.toContainText("Error");
});

test("a session sums up how its runs ended", async ({ page, project }) => {
  await project.send(traffic());
  await page.goto(project.url("/sessions?session=chat"));
  const endings = page.getByRole("region", { name: "Endings" });
  await expect(endings.getByRole("heading")).toHaveText("1 of 3 finished runs answered");
  await expect(endings.getByRole("listitem")).toHaveText(["Answered 1", "Truncated 1", "Ended on a tool 1"]);
  await expect(page.getByRole("list", { name: "Traces of the session" }).getByRole("listitem")).toHaveText([
    /^silentEnded on a tool/,
    /^cutTruncated/,
    /^recoversAnsweredTruncated/,
  ]);
  await endings.getByRole("link", { name: "1 ended badly" }).click();
  await expect(rows(page)).toHaveText([/cut/]);
});

import { connect, suggested } from "./support/mcp";
import { call, expect, span, test } from "./support/test";
import { panel, rows, run, selectedSpan, spanDetail, visit } from "./support/trace-pages";

test("the panel opens on the span that matched and explains it, without reloading the list", async ({
  page,
  project,
}) => {
  await project.send(run("agent", 5, ["stop", "content_filter", "length"]));
  await visit(page, project.url("/traces?outcome=blocked"));
  const listLoads: string[] = [];
  page.on("request", (request) => new URL(request.url()).pathname === "/traces" && listLoads.push(request.url()));

  await rows(page).getByRole("link", { name: "agent" }).click();
  await expect(selectedSpan(page)).toContainText("Blocked");
  await expect(spanDetail(page)).toContainText("gen_ai.response.finish_reasons = content_filter");

  await page.getByRole("treeitem", { name: "Truncated" }).click();
  await expect(spanDetail(page)).toContainText("256 / 256 tokens");
  await expect(spanDetail(page).getByRole("link", { name: "How to fix" })).toHaveAttribute(
    "href",
    /^\/causes\/output_truncated\?/,
  );
  expect(listLoads).toEqual([]);

  await page.reload();
  await expect(selectedSpan(page)).toContainText("Truncated");
});

test("the keyboard moves through traces and spans", async ({ page, project }) => {
  await project.send([...run("first", 1, ["stop"]), ...run("second", 2, ["stop", "length"])]);
  await visit(page, project.url("/traces"));
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(panel(page).getByRole("heading", { name: "first" })).toBeVisible();
  await page.keyboard.press("j");
  await expect(selectedSpan(page)).toContainText("Truncated");

  await page.getByRole("tree").focus();
  await page.keyboard.press("ArrowLeft");
  await expect(selectedSpan(page)).toContainText("second");
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("treeitem")).toHaveCount(1);
  await expect(page.getByRole("img", { name: "Hides a span that ended badly" })).toBeVisible();
  await page.keyboard.press("n");
  await expect(selectedSpan(page)).toContainText("Truncated");

  await page.keyboard.press("Escape");
  await expect(panel(page)).toBeHidden();
  await expect(page.getByRole("link", { name: "second" })).toBeFocused();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Next trace");
});

test("on its own page, next and previous keep the filter", async ({ page, project }) => {
  const newest = run("newest", 1, ["length"]);
  await project.send([...newest, ...run("healthy", 2, ["stop"]), ...run("oldest", 3, ["length"])]);
  await visit(page, project.url(`/traces/${newest[0].traceId}?outcome=truncated`));
  await expect(selectedSpan(page)).toContainText("Truncated");
  await expect(page.getByRole("button", { name: "Previous trace" })).toBeDisabled();
  await page.getByRole("button", { name: "Next trace" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("oldest");
  await expect(page.getByRole("button", { name: "Next trace" })).toBeDisabled();
  await page.getByRole("link", { name: "Back to traces" }).click();
  await expect(rows(page)).toHaveText([/newest/, /oldest/]);
});

test("missing spans and traces are said to be missing", async ({ page, project }) => {
  const orphan = call({ parent: span(), name: "<b>orphan</b>", start: Date.now() - 600_000 });
  await project.send([orphan]);
  await visit(page, project.url(`/traces/${orphan.traceId}`));
  await expect(page.getByRole("treeitem")).toHaveText([/Span not received/, /<b>orphan<\/b>/]);
  await expect(page.getByText("1 parent span has not arrived")).toBeVisible();

  const response = await page.goto(project.url(`/traces/${"0".repeat(32)}`));
  expect(response?.status()).toBe(404);
  await expect(page.getByRole("heading", { name: "No such trace in this project" })).toBeVisible();
});

test("a trace of 10,000 spans opens on its bad call and draws only what is in view", async ({ page, project }) => {
  const root = span({ name: "batch", durationMs: 10_000 });
  const steps = Array.from({ length: 9999 }, (_, n) => {
    const step = { parent: root, name: `step ${n}`, start: root.start + n, durationMs: 1 };
    return n === 7000 ? call({ ...step, finish: "length" }) : span(step);
  });
  await project.send([root, ...steps]);
  await visit(page, project.url(`/traces/${root.traceId}`));
  await expect(selectedSpan(page)).toContainText("step 7000");
  await expect(selectedSpan(page)).toBeInViewport();
  expect(await page.getByRole("treeitem").count()).toBeLessThan(100);

  await page.keyboard.press("ArrowDown");
  await expect(spanDetail(page).getByRole("heading", { name: "step 7001" })).toBeVisible();
  await page.getByRole("tree").evaluate((tree) => tree.scrollTo(0, tree.scrollHeight));
  await expect(page.getByRole("treeitem", { name: "step 9998" })).toBeInViewport();
});

test("asking for the bad span shows it, though it is selected and scrolled or folded away", async ({
  page,
  project,
}) => {
  const spans = run("agent", 5, [...Array(80).fill("stop"), "length"]);
  await project.send(spans);
  await visit(page, project.url(`/traces/${spans[0].traceId}`));
  const asks = [() => page.keyboard.press("n"), () => page.getByRole("button", { name: /^1 ended badly/ }).click()];
  for (const ask of asks) {
    await page.getByRole("tree").evaluate((tree) => tree.scrollTo(0, 0));
    await expect(selectedSpan(page)).not.toBeInViewport();
    await ask();
    await expect(selectedSpan(page)).toBeInViewport();

    await page.getByRole("tree").evaluate((tree) => tree.scrollTo(0, 0));
    await page.locator("[data-fold]").click();
    await expect(page.getByRole("treeitem")).toHaveCount(1);
    await ask();
    await expect(selectedSpan(page)).toContainText("Truncated");
    await expect(selectedSpan(page)).toBeInViewport();
  }
});

test("after deleting a trace, Back and its old link say that it was deleted", async ({ page, project }) => {
  const doomed = run("doomed", 1, ["stop"]);
  await project.send([...doomed, ...run("kept", 2, ["stop"])]);
  await visit(page, project.url("/traces"));
  await rows(page).getByRole("link", { name: "doomed" }).click();
  await panel(page).getByRole("link", { name: "Open as a page" }).click();
  await page.getByRole("button", { name: "Delete trace" }).click();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(rows(page)).toHaveText([/kept/]);
  await page.goBack();
  await expect(panel(page)).toContainText("This trace was deleted.");
  await expect(rows(page)).toHaveText([/kept/]);

  expect((await page.goto(project.url(`/traces/${doomed[0].traceId}`)))?.status()).toBe(404);
  await expect(page.getByRole("main")).toContainText("This trace was deleted.");
});

test("a trace that only repeats a call is not listed, and links to the one that counts it", async ({
  page,
  project,
}) => {
  const attributes = { "gen_ai.response.id": "msg_1" };
  const counted = call({ parent: span({ name: "tutor" }), finish: "length", attributes });
  const echo = call({ scope: "com.anthropic.sdk.python", start: counted.start, finish: "length", attributes });
  await project.send([echo, counted]);
  await visit(page, project.url("/traces"));
  await expect(rows(page)).toHaveCount(1);

  await visit(page, project.url(`/traces/${echo.traceId}`));
  await spanDetail(page).getByRole("link", { name: "Another trace" }).click();
  await expect(page).toHaveURL(new RegExp(counted.traceId));
  await expect(selectedSpan(page)).toContainText("Truncated");

  await using agent = await connect(project.url("/api/mcp"));
  const told = await agent.ask("get_trace", { trace_id: echo.traceId });
  expect(suggested(told, "get_trace", "repeats")).toMatchObject({ trace_id: counted.traceId, span_id: counted.spanId });
});

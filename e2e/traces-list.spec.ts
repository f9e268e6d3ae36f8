import { call, expect, span, test } from "./support/test";
import { panel, rows, run, visit } from "./support/trace-pages";

const traffic = () => [
  ...run("summarize", 5, ["length", "length"]),
  ...run("moderate", 10, ["content_filter"], "gpt-4o-mini"),
  ...run("answer", 600, ["stop", "stop", "stop"]),
];

test("filters narrow the list, show in the URL and can be removed", async ({ page, project }) => {
  await project.send(traffic());
  await visit(page, project.url("/traces"));
  await expect(page.getByRole("heading", { name: "6 calls in 3 traces" })).toBeVisible();

  await page.getByRole("checkbox", { name: "Truncated 1" }).click();
  await expect(page).toHaveURL(/outcome=truncated/);
  await expect(page.getByRole("heading", { name: "2 calls in 1 trace" })).toBeVisible();
  await expect(page.getByText("33.3% of 6 calls")).toBeVisible();
  await expect(rows(page)).toHaveText([/summarize.*Truncated ×2.*256 \/ 256 tokens.*gpt-4o/]);

  const chip = rows(page).getByRole("link", { name: "Truncated ×2" });
  await expect(chip).toHaveAttribute("href", /^\/causes\/output_truncated\?trace=\w{32}&span=\w{16}&project=/);
  await chip.hover();
  await expect(page.getByRole("tooltip")).toContainText("hit the output limit");

  await page.getByRole("checkbox", { name: "gpt-4o 1" }).click();
  await page.getByRole("button", { name: "Remove Outcome Truncated" }).click();
  await expect(rows(page)).toHaveText([/summarize/, /answer/]);
  await page.goBack();
  await expect(rows(page)).toHaveText([/summarize/]);
});

test("search takes a name or an id, and says when nothing matches", async ({ page, project }) => {
  const spans = traffic();
  await project.send(spans);
  await visit(page, project.url("/traces"));
  await page.keyboard.press("/");
  await page.keyboard.type("moder");
  await expect(rows(page)).toHaveText([/moderate/]);
  await page.getByRole("searchbox").fill(spans[0].traceId);
  await expect(rows(page)).toHaveText([/summarize/]);
  await page.getByRole("searchbox").fill("no such name");
  await page.getByRole("link", { name: "Clear filters" }).click();
  await expect(rows(page)).toHaveCount(3);
  await expect(page.getByRole("searchbox")).toHaveValue("");
});

test("time is chosen by preset or by dragging, and a copied link pins it", async ({ page, context, project }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await project.send(traffic());
  await visit(page, project.url("/traces"));
  const histogram = page.getByRole("img", { name: /Calls over time/ });
  const width = await histogram.evaluate((element) => element.clientWidth);
  await histogram.dragTo(histogram, {
    sourcePosition: { x: width * 0.4, y: 20 },
    targetPosition: { x: width * 0.8, y: 20 },
  });
  await expect(page).toHaveURL(/from=.*&to=/);
  await expect(rows(page)).toHaveText([/answer/]);

  await page.getByRole("button", { name: "Time range" }).click();
  await page.getByRole("button", { name: "Last hour" }).click();
  await expect(rows(page)).toHaveText([/summarize/, /moderate/]);
  await page.getByRole("button", { name: "Copy link" }).click();
  const { searchParams } = new URL(await page.evaluate(() => navigator.clipboard.readText()));
  expect(Date.parse(searchParams.get("to") ?? "") - Date.parse(searchParams.get("from") ?? "")).toBe(3_600_000);
});

test("sorting and paging go both ways, and the panel steps across a page's edge", async ({ page, project }) => {
  const start = Date.now() - 600_000;
  await project.send(
    Array.from({ length: 52 }, (_, n) => call({ name: `call-${n}.`, start: start - n * 1000, durationMs: 100 + n })),
  );
  await visit(page, project.url("/traces"));
  await page.getByRole("button", { name: "Duration" }).click();
  await expect(rows(page).first()).toContainText("call-51.");
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(rows(page)).toHaveText([/call-1\./, /call-0\./]);
  await page.getByRole("button", { name: "Previous page" }).click();
  await expect(rows(page)).toHaveCount(50);

  await page.getByRole("link", { name: "call-2." }).click();
  await page.getByRole("button", { name: "Next trace" }).click();
  await expect(panel(page).getByRole("heading", { name: "call-1." }).first()).toBeVisible();
  await expect(rows(page)).toHaveCount(2);
});

test("new traces wait behind a button", async ({ page, project }) => {
  await project.send(traffic());
  await visit(page, project.url("/traces"));
  await project.send([call({ name: "latecomer", start: Date.now(), durationMs: 1 })]);
  const button = page.getByRole("button", { name: "1 new trace" });
  await expect(button).toBeVisible();
  await expect(rows(page)).toHaveCount(3);
  await button.click();
  await expect(rows(page).first()).toContainText("latecomer");
});

test("runs are listed first, and the other traces and rarer values are a step away", async ({ page, project }) => {
  const health = span({ name: "GET /health", resource: { "service.name": "web" } });
  await project.send([health, ...Array.from({ length: 60 }, (_, n) => call({ model: `tuned-${100 + n}` }))]);
  await visit(page, project.url("/traces"));
  await expect(page.getByRole("heading", { name: "60 calls in 60 traces" })).toBeVisible();
  await page.getByRole("link", { name: "All traces", exact: true }).click();
  await expect(page.getByRole("heading", { name: "60 calls in 61 traces" })).toBeVisible();

  await expect(page.getByRole("group", { name: "Model" }).getByRole("button")).toHaveText("Show 44 more");
  await page.getByLabel("Filter by Model").fill("tuned-159");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("checkbox", { name: "tuned-159 1", exact: true })).toBeChecked();

  await visit(page, project.url("/traces?service=web"));
  await page.getByRole("link", { name: "Show all traces" }).click();
  await expect(rows(page)).toHaveText([/GET \/health/]);
  await visit(page, project.url(`/traces?q=${health.traceId}`));
  await expect(rows(page)).toHaveText([/GET \/health/]);
});

test("the Outcome filter leads with six, and folds the others that occurred or are ticked", async ({
  page,
  project,
}) => {
  await project.send([
    call(),
    call({ finish: "length" }),
    call({ attributes: { "gen_ai.response.finish_reasons": [] } }),
  ]);
  const outcome = page.getByRole("group", { name: "Outcome" });
  const leading = ["Truncated1", "Blocked0", "Refusal0", "Empty response0", "Stream cut0", "Failed0"];
  await visit(page, project.url("/traces"));
  await expect(outcome.locator("label")).toHaveText(leading);
  await expect(outcome.getByRole("button")).toHaveText(["Not known", "OK and others"]);
  await outcome.getByRole("button", { name: "Not known" }).click();
  await expect(outcome.locator("label")).toHaveText([...leading, "Not reported1"]);

  await visit(page, project.url("/traces?outcome=tool_loop"));
  await outcome.getByRole("button", { name: "Agent trouble", expanded: true }).click();
  await expect(outcome.getByRole("checkbox", { name: "Tool loop" })).toBeChecked();
});

test("the list loads less than 250 kB of JavaScript", async ({ page, project }) => {
  await project.send(traffic());
  await visit(page, project.url("/traces"));
  const sizes = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => new URL(name).pathname.endsWith(".js"))
      .map(({ encodedBodySize }) => encodedBodySize),
  );
  expect(Math.min(...sizes)).toBeGreaterThan(0);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(250_000);
});

test("a bad filter is explained, never shown as an empty list", async ({ page, project }) => {
  await project.send(traffic());
  await page.goto(project.url("/traces?outcome=truncted&model=gpt-4o-mini"));
  await expect(page.getByRole("main")).toContainText('"truncted" is not a valid outcome');
  await page.getByRole("link", { name: "Continue without outcome" }).click();
  await expect(rows(page)).toHaveText([/moderate/]);
});

test.describe("in another time zone", () => {
  test.use({ timezoneId: "Asia/Kolkata" });

  test("zone, theme and columns are remembered and rendered by the server", async ({ page, project }) => {
    await project.send(traffic());
    await visit(page, project.url("/traces"));
    await expect(page.getByText("Times are UTC+5:30")).toBeVisible();
    await page.getByRole("button", { name: "Theme" }).press("Enter");
    await expect(page.getByRole("menuitem", { name: "System" })).toBeFocused();
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("menu")).toBeHidden();
    await page.getByRole("button", { name: "Columns" }).click();
    await page.getByRole("menuitemcheckbox", { name: "Release" }).click();

    const html = await (await page.request.get(project.url("/traces"))).text();
    expect(html).toContain('data-theme="dark"');
    expect(html).toContain(">UTC+5:30<");
    expect(html).toContain(">Release</th>");
  });
});

import { otlpJson } from "@/testing/spans";
import { call, expect, expectAccessible, span, test } from "./support/test";

const LANGFUSE = { "langfuse.observation.type": "generation", "langfuse.observation.model.name": "gpt-4o" };

function traffic() {
  const resource = { "service.name": "<b>chat</b>" };
  const stream = { ...LANGFUSE, "langfuse.observation.model.parameters": '{"stream":true}' };
  const root = span({ durationMs: 5000 });
  const novel = call({ finish: "sunset", start: Date.now() - 30_000 });
  const spans = [
    ...[1, 2, 3].map(() => span({ resource, attributes: stream })),
    span({ resource, attributes: { ...LANGFUSE, "langfuse.observation.metadata.status": "completed" } }),
    call({ finish: "length" }),
    call({ finish: "sunset", start: Date.now() - 5 * 3_600_000 }),
    novel,
    call({ attributes: { "lastword.http_status": 700, "lastword.truncated": "yes" } }),
    root,
    call({ parent: root, finish: "pause_turn", durationMs: 100 }),
    span({ resource: { "service.name": "gateway" } }),
  ];
  return { spans, novel };
}

test.describe("with traffic", () => {
  let novel: ReturnType<typeof call>;

  test.beforeEach(async ({ project, request }) => {
    const made = traffic();
    novel = made.novel;
    await project.send(made.spans);
    const headers = { "content-type": "application/json", "x-lastword-project": project.slug };
    await request.post("/v1/traces", { headers, data: otlpJson([span({ traceId: "12" }), span({ spanId: "34" })]) });
  });

  test("the API reports each service and sender, and what could not be used", async ({ project, request }) => {
    const get = async (query = "") => (await request.get(project.url(`/api/v1/coverage${query}`))).json();
    const last = { time: new Date(novel.start).toISOString(), trace_id: novel.traceId, span_id: novel.spanId };
    expect(await get()).toMatchObject({
      calls: 9,
      not_reported: 5,
      reported_rate: 4 / 9,
      last_span_time: last.time,
      sources: [
        {
          service: "<b>chat</b>",
          sender: "langfuse",
          calls: 4,
          not_reported_streams: 3,
          fix: expect.stringContaining("Only some spans carry a finish reason"),
          chips: { truncated: { level: "partly" } },
        },
        { service: "checkout", sender: "otel", calls: 5, reported_rate: 3 / 5, last },
      ],
      services_without_calls: ["gateway"],
      mishandling: [{ calls: 0 }, { calls: 0 }, { mark: "pause_abandoned", calls: 1 }, { calls: 0 }],
      unknown_finish_words: [{ word: "sunset", count: 2, services: ["checkout"], last }],
      dropped_fields: [
        { field: "truncated", count: 1 },
        { field: "http_status", count: 1 },
      ],
      rejections: [{ reason: "invalid_id", records: 2 }],
    });
    expect(await get("?service=checkout&range=1h&outcome=truncated")).toMatchObject({ calls: 4, not_reported: 1 });
  });

  test("the note beside a rate leads to the fix, and each count to its list", async ({ page, project }) => {
    await page.goto(project.url("/causes/output_truncated"));
    await expect(page.getByRole("link", { name: "55.6% of calls report no outcome" })).toBeVisible();
    await page.goto(project.url("/traces?outcome=truncated"));
    await page.getByRole("link", { name: "55.6% of calls report no outcome" }).click();

    const needs = page.locator("#needs-doing");
    await expect(needs.getByRole("heading")).toContainText([
      "What needs doing",
      "No outcome on 3 streamed calls from <b>chat</b>, through Langfuse SDK",
      "No outcome on 2 calls from checkout",
      /whether 6 of 9 finished runs gave an answer/,
      "Rejected spans",
    ]);
    await expect(needs.getByText("Only some spans carry a finish reason")).toBeInViewport();
    await expect(page.getByRole("table")).toHaveCount(0);
    for (const name of ["Your senders", "Mishandled outcomes"]) await page.getByRole("heading", { name }).click();
    const card = page.getByRole("article", { name: "Langfuse SDK" });
    await expect(card.getByRole("listitem")).toContainText(["<b>chat</b>25% reported"]);
    await expect(card.getByRole("row", { name: /Stream cut/ })).toContainText("Partly");
    await expect(page.getByRole("list", { name: "What each check needs" }).getByRole("listitem")).toContainText([
      "a span for each tool",
      "the tool call in the output",
      /pause_turn.*1 call/,
      "lastword.request_hash",
    ]);
    await expect(page.getByRole("region", { name: "Unknown finish words" })).toContainText("sunset from checkout");
    await expect(page.getByRole("region", { name: "Dropped field values" })).toContainText("from 100 to 599");
    await expect(page.getByRole("region", { name: "Rejected spans" })).toContainText("2 records");
    await expectAccessible(page);

    await needs.getByRole("link", { name: "3 streamed calls" }).click();
    await expect(page.getByRole("heading", { name: "3 calls in 3 traces" })).toBeVisible();
    await page.goBack();
    await page.getByRole("heading", { name: "Your senders" }).click();
    await card.getByRole("link", { name: "3 not reported" }).click();
    await expect(page.getByRole("heading", { name: "3 calls in 3 traces" })).toBeVisible();
  });

  test("a fast clock is named, and holds back no new trace", async ({ page, project }) => {
    await project.send([call({ resource: { "service.name": "hasty" }, start: Date.now() + 23 * 3_600_000 })]);
    await page.goto(project.url("/coverage"));
    await expect(page.getByRole("list", { name: "Fast clocks" })).toContainText("The clock of hasty ran 23 h ahead");
    await page.goto(project.url("/traces"));
    await project.send([call({ start: Date.now() })]);
    await expect(page.getByRole("button", { name: "1 new trace" })).toBeVisible({ timeout: 15_000 });
  });

  test("it fits a phone", async ({ page, project }) => {
    await page.setViewportSize({ width: 390, height: 800 });
    await page.goto(project.url("/coverage"));
    await page.getByRole("heading", { name: "Your senders" }).click();
    await expect(page.getByRole("link", { name: "3 not reported" })).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await expectAccessible(page);
  });
});

test("a project with no spans is not shown as fully covered", async ({ page, project }) => {
  await page.goto(project.url("/coverage"));
  await expect(page.getByRole("heading", { name: "No spans yet" })).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText(/100%|Nothing needs doing/);
  await page.getByRole("heading", { name: "All senders" }).click();
  await expect(page.getByRole("table", { name: "All senders" })).toContainText("Spring AI");
});

test("with every outcome reported, nothing needs doing", async ({ page, project }) => {
  await project.send([call({ attributes: { "lastword.finish_normalized": "stop" } })]);
  await page.goto(project.url("/coverage"));
  await expect(page.getByRole("heading", { name: "Nothing needs doing" })).toBeVisible();
});

import { readFile } from "node:fs/promises";
import { call, expect, expectAccessible, span, test } from "./support/test";
import { panel, rows, run, spanDetail, visit } from "./support/trace-pages";

const RATE_LIMITED = { failed: true, attributes: { "lastword.error_kind": "rate_limit" }, durationMs: 100 };

test("the list tells a repaired call from one that was not retried", async ({ page, project }) => {
  const [retried, mixed] = [span({ name: "retried" }), span({ name: "mixed", start: Date.now() - 120_000 })];
  await project.send([
    ...[retried, mixed].flatMap((parent) => [
      parent,
      call({ parent, ...RATE_LIMITED }),
      call({ parent, start: parent.start + 200, durationMs: 100 }),
    ]),
    call({ parent: mixed, start: mixed.start + 400, ...RATE_LIMITED }),
    call({ failed: true, attributes: { "lastword.error_kind": "cancelled" } }),
  ]);
  await visit(page, project.url("/traces?outcome=failed"));
  await expect(rows(page)).toHaveText([/retried.*Answered.*repaired/, /mixed.*Failed: rate limit ×2not retried/]);
  await expect(page.getByRole("checkbox", { name: "Repaired by a retry 2" })).toBeVisible();
  await expect(page.getByRole("link", { name: "2 repaired by a retry" })).toBeVisible();
  await page.getByRole("link", { name: "1 not retried" }).click();
  await expect(page.getByRole("heading", { name: "1 call in 1 trace" })).toBeVisible();
  await rows(page).getByRole("link", { name: "mixed" }).click();
  await expect(spanDetail(page)).toContainText("Not retried");
  const { traces } = await (await page.request.get(project.url("/api/v1/traces?impact=final"))).json();
  expect(traces).toMatchObject([{ name: "mixed" }]);
});

test("a call whose retry failed too is not said to have had none", async ({ page, project }) => {
  const parent = span();
  const [first, second] = [0, 200].map((after) => call({ parent, start: parent.start + after, ...RATE_LIMITED }));
  await project.send([parent, first, second]);
  await visit(page, project.url(`/traces/${parent.traceId}?span=${second.spanId}`));
  await expect(spanDetail(page)).toContainText("Not retried");
  await visit(page, project.url(`/traces/${parent.traceId}?span=${first.spanId}`));
  await expect(spanDetail(page)).toContainText("Retried, but not repaired");
  await spanDetail(page).getByRole("link", { name: "How to fix" }).click();
  await expect(page.getByRole("region", { name: "Evidence" })).toContainText("Retried, but not repaired");
});

test("a trace leads to its whole session, in order", async ({ page, project }) => {
  const attributes = { "session.id": "../chat 7?é" };
  const turn = (name: string, hoursAgo: number, finish = "stop") =>
    call({ name, finish, attributes, start: Date.now() - hoursAgo * 3_600_000 });
  await project.send([turn("third", 1), turn("first", 72), turn("second", 2, "length"), call({ name: "stranger" })]);
  await visit(page, project.url("/traces"));
  await rows(page).getByRole("link", { name: "second" }).click();
  await panel(page).getByRole("link", { name: "Whole session" }).click();
  await expect(page.getByRole("heading", { name: "Session ../chat 7?é" })).toBeVisible();
  await expect(page.getByRole("list", { name: "Traces of the session" }).getByRole("listitem")).toHaveText([
    /^first/,
    /^secondYou came from here.*Truncated.*2 d later/,
    /^third/,
  ]);
  await expectAccessible(page);
  await page.getByRole("link", { name: "3 traces" }).click();
  await expect(rows(page)).toHaveText([/first/, /second/, /third/]);
});

test("a view is saved, opened, renamed and deleted", async ({ page, project }) => {
  await project.send([...run("cut", 1, ["length"]), ...run("fine", 2, ["stop"])]);
  const views = page.getByRole("dialog", { name: "Saved views" });
  const open = () => page.getByRole("button", { name: "Views" }).click();
  await visit(page, project.url("/traces?outcome=truncated&range=7d&sort=duration"));
  await open();
  await views.getByLabel("Save this list as").fill("Cut <b>offs</b>");
  await page.keyboard.press("Enter");
  await expect(views.getByRole("link")).toHaveText("Cut <b>offs</b>Truncated · Last 7 days");
  await expectAccessible(page);

  await visit(page, project.url("/traces"));
  await open();
  await views.getByLabel("Save this list as").fill("cut <b>OFFS</b> ");
  await page.keyboard.press("Enter");
  await expect(views.getByRole("alert")).toHaveText("Another view has this name.");
  await views.getByRole("link").click();
  await expect(page).toHaveURL(project.url("/traces?outcome=truncated&range=7d&sort=duration"));
  await expect(rows(page)).toHaveCount(1);

  await open();
  await views.getByRole("button", { name: "Edit" }).click();
  await views.getByLabel("Name").fill("Cut-offs");
  await page.keyboard.press("Enter");
  await views.getByRole("button", { name: "Edit Cut-offs" }).click();
  await views.getByRole("button", { name: "Delete" }).click();
  const question = page.getByRole("dialog", { name: "Delete Cut-offs?" });
  await question.getByRole("button", { name: "Cancel" }).click();
  await views.getByRole("button", { name: "Delete" }).click();
  await question.getByRole("button", { name: "Delete" }).click();
  await expect(views).toContainText("No saved views yet");
});

test("the API checks a view's filter, and keeps it to its project", async ({ request, project }) => {
  const save = async (query: string) =>
    (await request.post(project.url("/api/v1/views"), { data: { name: "v", query } })).json();
  expect(await save("outcome=cut")).toMatchObject({ status: 400, errors: [{ field: "query" }] });
  const view = await save("https://example.com/traces?model=a&project=other&cursor=x&trace=1");
  expect(view).toMatchObject({ name: "v", query: "model=a" });
  expect((await request.delete(`/api/v1/views/${view.id}`)).status()).toBe(404);
  expect(await (await request.get(project.url("/api/v1/views"))).json()).toEqual({ views: [view] });
});

test("the filtered list is downloaded as CSV and as JSON Lines", async ({ page, request, project }) => {
  await project.send([...run("+1+1", 1, ["length", "length", "stop"]), ...run("fine", 2, ["stop"])]);
  await visit(page, project.url("/traces?outcome=truncated"));
  async function lines(group: string, format: string): Promise<string[]> {
    await page.getByRole("button", { name: "Export" }).click();
    const download = page.waitForEvent("download");
    await page.getByRole("group", { name: group }).getByRole("menuitem", { name: format }).click();
    await expect(page.getByRole("menu")).toBeHidden();
    return (await readFile(await (await download).path(), "utf8")).trim().split("\n");
  }
  expect(await lines("1 trace", "CSV")).toEqual([
    expect.stringMatching(/^trace_id,start_time,name,/),
    expect.stringContaining(`,"'+1+1","checkout","truncated",`),
  ]);
  const cut = { operation: "+1+1", chips: ["truncated"], output_tokens: 256 };
  expect((await lines("2 calls", "JSON Lines")).map((line) => JSON.parse(line))).toMatchObject([cut, cut]);
  expect((await request.get(project.url("/api/v1/traces/export?outcome=cut"))).status()).toBe(400);
});

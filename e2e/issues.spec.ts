import type { Page } from "@playwright/test";
import { startReceiver } from "@/testing/receiver";
import { call, expect, expectAccessible, type ServedProject, span, test } from "./support/test";

const issueRows = (page: Page) => page.getByRole("table", { name: "Issues" }).locator("tbody tr");
const status = (page: Page) => page.getByRole("region", { name: "Status" });

function traffic(bad: number, total: number, { release = "v42", start = Date.now() - 60_000 } = {}) {
  const resource = { "service.name": "docs", "service.version": release };
  return Array.from({ length: total }, (_, n) =>
    call({
      name: "summarize",
      start,
      resource,
      finish: n < bad ? "length" : "stop",
      attributes: { "user.id": `u${n % 7}` },
    }),
  );
}

async function issuesOf(project: ServedProject, count: number) {
  const read = async () => (await (await fetch(project.url("/api/v1/issues"))).json()).issues;
  await expect.poll(read).toHaveLength(count);
  return read();
}

/** The first click may come before the page listens. */
async function openMenu(page: Page, name: string): Promise<void> {
  await expect(async () => {
    await page.getByRole("button", { name }).first().click();
    await expect(page.getByRole("menu")).toBeVisible({ timeout: 1000 });
  }).toPass();
}

test("the list groups bad endings, and each count is that of the traces it links to", async ({ page, project }) => {
  const agent = span({ name: "agent", resource: {} });
  const production = { "service.name": "docs", "deployment.environment.name": "production" };
  await project.send([
    ...traffic(12, 40),
    call({ name: "summarize", finish: "length", resource: production }),
    call({ failed: true, attributes: { "lastword.error_kind": "cancelled" } }),
    agent,
    ...[1, 2].map(() => span({ parent: agent, failed: true, attributes: { "gen_ai.operation.name": "execute_tool" } })),
  ]);
  expect(await issuesOf(project, 3)).toMatchObject([
    { state: "open", cause: "output_truncated", environment: null, calls: 12, total_calls: 40, rate: 0.3, users: 7 },
    { environment: "production", calls: 1 },
    { state: "open", cause: "tool_error", service: null, steps: 2, rate: null },
  ]);

  await page.goto(project.url("/issues"));
  await expect(issueRows(page).first()).toContainText(/Truncated in summarize.*New.*12 calls.*30% of 40/);
  await expectAccessible(page);
  await page.getByRole("link", { name: "12 calls" }).click();
  await expect(page.getByRole("heading", { name: "12 calls in 12 traces" })).toBeVisible();
  await page.goBack();
  await page.getByRole("link", { name: "2 steps" }).click();
  await expect(page.getByText("2 failed steps")).toBeVisible();
  await page.goBack();
  await page.getByLabel("Environment").selectOption("production");
  await expect(issueRows(page)).toHaveCount(1);
});

test("an issue says whom it reached, and exports them", async ({ page, project }) => {
  const cut = (user: string) =>
    call({ name: "summarize", finish: "length", attributes: { "user.id": user, "session.id": `chat-${user.length}` } });
  await project.send([cut("=1+1"), cut("=1+1"), cut("bob"), call({ name: "summarize" })]);
  const [issue] = await issuesOf(project, 1);
  expect(issue).toMatchObject({ reached_user: 3, users: 2, total_runs: 4, cost: expect.closeTo(0.01443, 5) });
  const affected = await fetch(project.url(`/api/v1/issues/${issue.id}/affected?by=session&limit=1`));
  expect(await affected.json()).toMatchObject({ affected: [{ id: "chat-4", bad_runs: 2 }], total: 2 });

  await page.goto(project.url(`/issues/${issue.id}`));
  await expect(page.getByRole("table", { name: "Affected users" }).locator("tbody tr")).toHaveText([/=1\+1/, /bob/]);
  await expectAccessible(page);
  const exported = await page.getByRole("link", { name: "Export users" }).getAttribute("href");
  const csv = await (await fetch(new URL(exported ?? "", page.url()))).text();
  expect(csv).toMatch(/^user,bad_runs,cost,.*\r\n"'=1\+1",2,.*\r\n"bob",1,.*\r\n$/);
  await page.getByRole("link", { name: "2 bad runs of =1+1" }).click();
  await expect(page.getByRole("heading", { name: /^2 .*runs/ })).toBeVisible();
});

test("a row is handled in place, and that can be undone", async ({ page, project }) => {
  await project.send(traffic(3, 10));
  await issuesOf(project, 1);
  await page.goto(project.url("/issues"));
  await openMenu(page, "More actions");
  await page.getByRole("menuitem", { name: "Until it escalates" }).click();
  await expect(issueRows(page).getByRole("status")).toHaveText("Ignored");
  await expect(page.getByRole("navigation", { name: "State" })).toHaveText(/Open 0Resolved 0Ignored 1/);
  await page.getByRole("button", { name: "Undo" }).click();
  await page.getByRole("button", { name: "Resolve" }).click();
  await page.getByRole("link", { name: "Resolved 1" }).click();
  await expect(issueRows(page)).toContainText("No traffic since, too few calls to tell");
  await page.getByRole("link", { name: "Open 0" }).click();
  await expect(page.getByText("10 calls checked in this range.")).toBeVisible();
});

const cutIn = (name: string, service = "docs") =>
  call({ name, finish: "length", resource: { "service.name": service } });

test("issues are searched by their own words, on the page and in the API", async ({ page, request, project }) => {
  await project.send([cutIn("summarize"), cutIn("translate"), cutIn("summarize", "shop")]);
  const { id } = (await issuesOf(project, 3)).find(({ service }: { service: string }) => service === "shop");
  await request.patch(project.url(`/api/v1/issues/${id}/details`), { data: { owner: "Ada", note: "50% [sure]" } });
  const found = async (search: string) =>
    (await (await request.get(project.url(`/api/v1/issues?${new URLSearchParams({ search })}`))).json()).total;
  const searches = ["SUMM", "docs summ", "ada", "% [", id, "output_truncated", "ada docs"];
  expect(await Promise.all(searches.map(found))).toEqual([2, 1, 1, 1, 1, 3, 0]);

  await page.goto(project.url("/issues"));
  await openMenu(page, "More actions");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("menu")).toBeHidden();
  await page.keyboard.press("/");
  await page.keyboard.type("summ ");
  await expect(issueRows(page)).toHaveCount(2);
  await page.keyboard.type("nowhere");
  await expect(page.getByRole("heading", { name: "No open issues match" })).toBeVisible();
  await expect(page.getByRole("searchbox")).toHaveValue("summ nowhere");
  await page.getByRole("link", { name: "Clear filters" }).click();
  await expect(issueRows(page)).toHaveCount(3);
  await expect(page.getByRole("searchbox")).toHaveValue("");
});

test("several issues are handled by keyboard and undone, and a stale page changes none", async ({
  page,
  request,
  project,
}) => {
  await project.send(["a", "b", "c"].map((name) => cutIn(name)));
  const states = async () => (await issuesOf(project, 3)).map(({ state }: { state: string }) => state);
  const issues = await issuesOf(project, 3);
  const bar = page.getByRole("region", { name: "Selected issues" });
  await page.goto(project.url("/issues"));
  await openMenu(page, "More actions");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("menu")).toBeHidden();
  await bar.getByRole("checkbox").focus();
  for (const key of ["ArrowDown", "Space", "ArrowDown", "ArrowDown", "Space", "ArrowDown", "Tab"])
    await page.keyboard.press(key);
  await expect(bar.getByRole("status")).toHaveText("2 selected");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(bar.getByRole("status")).toHaveText("2 issues resolved");
  await expect(page.getByRole("navigation", { name: "State" })).toHaveText(/Open 1Resolved 2/);
  expect(await states()).toEqual(["resolved", "open", "resolved"]);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(bar.getByRole("status")).toHaveText("2 selected");
  expect(await states()).toEqual(["open", "open", "open"]);

  await request.patch(project.url(`/api/v1/issues/${issues[2].id}`), { data: { state: "resolved" } });
  await bar.getByRole("checkbox").check();
  await bar.getByRole("button", { name: "Ignore" }).click();
  await page.getByRole("menuitem", { name: "For 1 day" }).click();
  await expect(bar.getByRole("alert")).toContainText(`No issue was changed. ${issues[2].title} (docs): `);
  expect(await states()).toEqual(["open", "open", "resolved"]);
  await bar.getByRole("button", { name: "Refresh" }).click();
  await expect(issueRows(page)).toHaveCount(2);
});

test("the API changes several issues at once or none, and audits it", async ({ request, project }) => {
  await project.send([cutIn("a"), cutIn("b")]);
  const [one, other] = (await issuesOf(project, 2)).map(({ id }: { id: string }) => ({ id }));
  const patch = async (data: object) => (await request.patch(project.url("/api/v1/issues"), { data })).json();
  const undo = async (issues: object[]) =>
    (await request.post(project.url("/api/v1/issues/undo"), { data: { issues } })).json();
  for (const [issues, status] of [
    [[], 400],
    [[one, one], 400],
    [Array(101).fill(one), 400],
    [[one, { id: "none" }], 404],
  ]) {
    expect(await patch({ state: "resolved", issues })).toMatchObject({ status });
  }
  expect(await patch({ state: "resolved", release: "v2", next_release: true, issues: [one] })).toMatchObject({
    status: 400,
  });
  await patch({ state: "ignored", issues: [one] });
  expect(await undo([one, other])).toMatchObject({ status: 409 });
  expect((await patch({ state: "ignored", issues: [one, other] })).issues).toMatchObject([
    { ...one, state: "ignored", changed: false },
    { ...other, state: "ignored", changed: true },
  ]);
  expect((await undo([one, other])).issues).toMatchObject([{ state: "open" }, { state: "open" }]);
  const { events } = await (await request.get(project.url("/api/v1/audit-events"))).json();
  const subject = `2 issues: ${one.id}, ${other.id}`;
  expect(events).toMatchObject([
    { action: "Undo the last change to several issues", subject },
    { action: "Resolve, ignore or reopen several issues", subject, fields: ["state=ignored", "issues"] },
    { subject: `1 issue: ${one.id}` },
  ]);
});

test("an issue is resolved in a release, is seen to be fixed, and regresses on a rise", async ({ page, project }) => {
  await project.send([...traffic(2, 300, { release: "v41", start: Date.now() - 7_200_000 }), ...traffic(30, 100)]);
  const [{ id }] = await issuesOf(project, 1);
  await page.goto(project.url("/issues"));
  await page.getByRole("link", { name: "Truncated in summarize" }).click();
  await expect(page.getByRole("heading", { name: "How to fix it" })).toBeVisible();
  await expect(page.getByText(/rose from .* to 30%/)).toBeVisible();
  await expect(page.getByRole("table", { name: "Recent examples" }).locator("tbody tr")).toHaveCount(6);

  await openMenu(page, "Ways to resolve");
  await page.getByRole("menuitem", { name: "In a release" }).click();
  await page.getByLabel("First release with the fix").fill("v43");
  await page.keyboard.press("Enter");
  await expect(status(page)).toContainText("too few calls to tell");

  const after = (release: string) => ({ release, start: Date.now() });
  await project.send([...traffic(30, 60, after("v42")), ...traffic(2, 310, after("v43"))]);
  await page.reload();
  await expectAccessible(page);
  await status(page).getByRole("link", { name: "2 of 310 since, back to baseline" }).click();
  await expect(page.getByRole("heading", { name: "2 calls in 2 traces" })).toBeVisible();

  await project.send(traffic(40, 50, after("v44")));
  const detail = async () => (await fetch(project.url(`/api/v1/issues/${id}`))).json();
  await expect.poll(detail, { timeout: 15_000 }).toMatchObject({ state: "open", reopened: "regressed" });
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(project.url(`/issues/${id}`));
  await expect(status(page)).toContainText("Regressed after a fix");
  await expect(page.getByRole("list", { name: "Activity" })).toContainText(/Regressed.*Resolved in v43.*First seen/);
  await expect(page.getByRole("region", { name: "It has happened before" })).toContainText(
    /Resolved in v43 by .* back from/,
  );
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("the API lists a backdated issue, manages it, and names what is wrong with a request", async ({
  request,
  project,
}) => {
  await project.send(traffic(1, 1, { start: Date.now() - 5 * 86_400_000 }));
  const [issue] = await issuesOf(project, 1);
  expect(issue).toMatchObject({ state: "open", is_new: false, calls: 0, rate: null });
  const url = project.url(`/api/v1/issues/${issue.id}`);
  const patch = async (data: object) => (await request.patch(url, { data })).json();
  const undo = () => request.post(project.url(`/api/v1/issues/${issue.id}/undo`));

  expect((await undo()).status()).toBe(409);
  const until = new Date(Date.now() + 3_600_000).toISOString();
  expect(await patch({ state: "ignored", until })).toMatchObject({ state: "ignored", until });
  expect(await patch({ state: "resolved", next_release: true })).toMatchObject({
    state: "resolved",
    next_release: true,
  });
  expect(await (await undo()).json()).toMatchObject({ state: "ignored", until, activity: [{ undo: true }, {}, {}] });
  expect(await (await request.get(project.url("/api/v1/issues?state=open"))).json()).toMatchObject({
    issues: [],
    total: 0,
  });

  expect(await patch({ state: "ignored", until: "2020-01-01T00:00:00Z" })).toMatchObject({
    status: 400,
    errors: [{ field: "until" }],
  });
  expect(await patch({ state: "resolved", release: " " })).toMatchObject({
    status: 400,
    errors: [{ field: "release" }],
  });
  expect((await patch({ state: "done" })).detail).toMatch(/open.*resolved.*ignored/);
  expect((await request.get(`/api/v1/issues/${issue.id}`)).status()).toBe(404);
  expect((await request.get(project.url("/api/v1/issues/%00"))).status()).toBe(400);
});

test("Back shows an issue as it is now, and a stale Undo leaves a later change alone", async ({
  page,
  request,
  project,
}) => {
  await project.send(traffic(3, 10));
  const [{ id }] = await issuesOf(project, 1);
  const url = project.url(`/api/v1/issues/${id}`);
  await page.goto(project.url("/issues"));
  await openMenu(page, "More actions");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Resolve", exact: true }).click();
  await expect(issueRows(page).getByRole("status")).toHaveText("Resolved");
  await page.getByRole("link", { name: "Truncated in summarize" }).click();
  await expect(status(page)).toContainText("Resolved");
  await page.goBack();
  await expect(page.getByRole("navigation", { name: "State" })).toHaveText(/Open 0Resolved 1/);
  await expect(issueRows(page)).toHaveCount(0);

  await page.goForward();
  await page.reload();
  await openMenu(page, "Ways to resolve");
  await page.keyboard.press("Escape");
  await request.patch(url, { data: { state: "ignored" } });
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(status(page)).toContainText("has changed it since. It is now ignored.");
  expect(await (await request.get(url)).json()).toMatchObject({ state: "ignored" });
  await page.getByRole("button", { name: "Refresh" }).click();
  await expect(status(page)).toContainText("Ignored until it escalates");
});

test("an issue keeps an owner, a ticket and a note", async ({ page, request, project }) => {
  await project.send(traffic(3, 10));
  const [{ id }] = await issuesOf(project, 1);
  await page.goto(project.url(`/issues/${id}`));
  const dialog = page.getByRole("dialog");
  await expect(async () => {
    await page.getByRole("button", { name: "Add an owner, ticket or note" }).click();
    await expect(dialog).toBeVisible({ timeout: 1000 });
  }).toPass();
  await dialog.getByLabel("Owner", { exact: true }).fill("Search team");
  await dialog.getByLabel("Ticket", { exact: true }).fill("javascript:void(0)");
  await dialog.getByLabel("Note", { exact: true }).fill("The limit is <b>256</b>");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toContainText("Give an http or https URL.");

  await dialog.getByLabel("Ticket", { exact: true }).fill("https://tracker.example/DOC-12");
  await request.patch(project.url(`/api/v1/issues/${id}/details`), { data: { note: "Rolling back" } });
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toContainText("Someone else's is now: Rolling back");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("region", { name: "Details" })).toContainText(
    /Search team.*DOC-12.*The limit is <b>256<\/b>/,
  );
  await expect(dialog).toBeHidden();
  await expectAccessible(page);
  await page.goto(project.url("/issues"));
  await expect(issueRows(page)).toContainText("Search team");
  await expect(page.getByRole("link", { name: "Ticket" })).toHaveAttribute("href", "https://tracker.example/DOC-12");
});

test("a channel that asks for them is told of new and regressed issues", async ({ page, request, project }) => {
  await using receiver = await startReceiver();
  await request.post(project.url("/api/v1/channels"), { data: { type: "webhook", name: "Team", url: receiver.url } });
  await project.send(traffic(0, 300));
  await page.goto(project.url("/issues"));
  await page.getByRole("link", { name: "Notifies nobody" }).click();
  await page.getByRole("button", { name: "Edit Team" }).click();
  await page.getByLabel("A new issue reaches a user").check();
  await page.getByLabel("A resolved issue regresses").check();
  await page.getByRole("button", { name: "Save channel" }).click();
  await expect(page.getByRole("list", { name: "Channels" })).toContainText("Issues: new, regressed");

  const types = () => receiver.received.map(({ json }) => json.type);
  await project.send(traffic(2, 2));
  await expect.poll(types).toEqual(["issue.new"]);
  const [{ id }] = await issuesOf(project, 1);
  await request.patch(project.url(`/api/v1/issues/${id}`), { data: { state: "resolved" } });
  await project.send(traffic(40, 40, { start: Date.now() }));
  await expect.poll(types).toEqual(["issue.new", "issue.regressed"]);
  await page.goto(receiver.received[1].json.data.link);
  await expect(status(page)).toContainText("Regressed after a fix");
});

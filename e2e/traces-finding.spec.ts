import { readFile } from "node:fs/promises";
import { ALLOWANCES } from "@/lib/model/value-limit";
import { call, expect, expectAccessible, span, test } from "./support/test";
import { panel, rows, run, spanDetail, visit } from "./support/trace-pages";

const DAY_MINUTES = 24 * 60;
const recent = (count: number) =>
  Array.from({ length: count }, (_, n) => call({ name: `call-${n}.`, start: Date.now() - 60_000 - n * 1000 }));

test("a file holds the traces that its menu counted", async ({ page, project }) => {
  await project.send(recent(3));
  await visit(page, project.url("/traces"));
  await page.getByRole("button", { name: "Export" }).click();
  const csv = page.getByRole("group", { name: "3 traces", exact: true }).getByRole("menuitem", { name: "CSV" });
  await expect(csv).toBeVisible();
  await project.send([...recent(2), ...run("late", 600, ["stop"])]);
  const download = page.waitForEvent("download");
  await csv.click();
  expect((await readFile(await (await download).path(), "utf8")).trim().split("\n")).toHaveLength(4);
});

test("a filter on an attribute says that it is not kept, or was not yet", async ({ page, request, project }) => {
  const attributes = { tenant: "acme", "user.id": "ada" };
  await project.send([call({ name: "before", attributes })]);
  await page.goto(project.url("/traces?attr.user.id=ada"));
  await page.getByRole("link", { name: "Filter by User" }).click();
  await expect(rows(page)).toHaveText([/before/]);
  for (const path of ["/", "/traces"]) {
    await page.goto(project.url(`${path}?attr.tenant=acme`));
    await expect(page.getByRole("main")).toContainText("This project does not keep tenant");
    await expect(page.getByRole("link", { name: "keep it in Settings" })).toHaveAttribute(
      "href",
      /^\/settings\/content/,
    );
  }

  await expect(await request.patch(project.url("/api/v1/project"), { data: { kept_attributes: ["tenant"] } })).toBeOK();
  await page.reload();
  await expect(page.getByRole("main")).toContainText("tenant has been kept only since");
  await expect(page.getByRole("link", { name: /Show the last/ })).toBeHidden();
});

test("a filter on a release that overflowed says that it may miss calls", async ({ page, project }) => {
  const inRelease = (version) => call({ resource: { "service.name": "shop", "service.version": version } });
  await project.send(Array.from({ length: ALLOWANCES.runs.service }, (_, n) => inRelease(`build-${n}`)));
  await project.send([inRelease("v2")]);
  for (const path of ["/", "/traces"]) {
    await page.goto(project.url(`${path}?release=v2`));
    await expect(page.getByRole("main")).toContainText("This filter may miss calls: too many new releases arrived");
  }
  await page.getByRole("link", { name: "See the overflow" }).click();
  await expect(page.getByRole("list", { name: "Overflow" })).toHaveText("Too many new releases in shop: 1 span");
  await visit(page, project.url("/traces?service=shop"));
  await expect(page.getByRole("main")).not.toContainText("may miss calls");
});

test("the button for new traces leads to a slow run that has just ended badly", async ({ page, project }) => {
  const [root, first, last] = run("slow", 40, ["tool_calls", "length"]);
  const nearEnd = { ...last, start: Date.now() - 2000 };
  await project.send([...recent(55), first]);
  await visit(page, project.url("/traces"));
  await project.send([nearEnd, { ...root, durationMs: 40 * 60_000 }, call({ name: "fresh", start: Date.now() })]);
  await page.getByRole("button", { name: "2 new traces" }).click();
  await expect(rows(page)).toHaveText([/slow.*Truncated/, /fresh/]);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Show the whole list" }).click();
  await expect(rows(page)).toHaveCount(50);
  await expect(rows(page).first()).toContainText("fresh");
});

test("search finds an id that the range or a filter would hide, and says so", async ({ page, project }) => {
  const old = span({ name: "GET /old", start: Date.now() - 5 * DAY_MINUTES * 60_000 });
  await project.send([old, ...run("cut", 1, ["length"])]);
  await visit(page, project.url("/traces"));
  await page.getByRole("searchbox").fill(old.traceId.slice(0, 8));
  await expect(rows(page)).toHaveText([/GET \/old/]);
  await expect(page.getByText("Found by its id, outside the time range.")).toBeVisible();

  await page.goto(project.url(`/traces?outcome=truncated&q=span_id=${old.spanId}`));
  await expect(page.getByRole("main")).toContainText("The trace with this id does not match Outcome “Truncated”.");
  await expectAccessible(page);
  await page.getByRole("link", { name: "GET /old" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("GET /old");
});

test("Esc keeps the search, and Copy link the open trace", async ({ page, context, project }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await project.send([...run("summarize", 1, ["length"]), ...run("answer", 2, ["stop"])]);
  await visit(page, project.url("/traces"));
  await page.keyboard.press("/");
  await page.keyboard.type("summ");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("searchbox")).toHaveValue("summ");
  await expect(rows(page)).toHaveText([/summarize/]);

  await page.keyboard.press("Enter");
  await expect(panel(page)).toBeVisible();
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(panel(page).getByRole("heading", { name: "summarize" })).toBeVisible();
});

test("the keyboard comes back to the trace that it left, on whichever page that is", async ({ page, project }) => {
  await project.send(recent(52));
  const row = (n: number) => page.getByRole("link", { name: `call-${n}.`, exact: true });
  await visit(page, project.url("/traces"));
  await row(49).click();
  await panel(page).getByRole("button", { name: "Previous trace" }).click();
  await page.goBack();
  await expect(row(48)).toBeFocused();
  await row(10).focus();
  await page.keyboard.press("j");
  await expect(row(11)).toBeFocused();

  await row(49).click();
  await panel(page).getByRole("link", { name: "Open as a page" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("call-49.");
  await page.getByRole("button", { name: "Next trace" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("call-50.");
  await expect(page).toHaveURL(/cursor=/);
  await page.keyboard.press("Escape");
  await expect(row(50)).toBeFocused();
  await page.keyboard.press("j");
  await expect(row(51)).toBeFocused();
});

test("every link on an old trace has a range that finds it", async ({ page, project }) => {
  const attributes = { "session.id": "s-1", "user.id": "ada" };
  const old = call({ name: "old", finish: "length", start: Date.now() - 12 * DAY_MINUTES * 60_000, attributes });
  await project.send([old]);
  await page.goto(project.url(`/traces/${old.traceId}`));
  await expect(spanDetail(page).getByRole("link", { name: "Fix", exact: false }).first()).toHaveAttribute(
    "href",
    /range=30d/,
  );
  const links = await spanDetail(page)
    .locator("a[href^='/traces?']")
    .evaluateAll((all) => all.map((link) => (link as HTMLAnchorElement).href));
  expect(links.join()).toMatch(/model=.*session=/);
  for (const link of links) {
    await page.goto(link);
    await expect(rows(page), link).toHaveText([/old/]);
  }
});

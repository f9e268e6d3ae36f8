import { call, expect, expectAccessible, span, type TestSpan, test } from "./support/test";

/** 400 calls over 100 minutes. For the last 40, release v42 gives summarize a lower limit, and half are cut off. */
function loweredLimit(): TestSpan[] {
  const now = Date.now();
  return Array.from({ length: 400 }, (_, position) => {
    const [route, isLate] = [position % 2 === 0 ? "summarize" : "chat", position >= 240];
    const isLowered = route === "summarize" && isLate;
    return call({
      name: route,
      start: now - (404 - position) * 15_000,
      finish: (isLowered && position % 4 === 0) || position === 20 ? "length" : "stop",
      resource: { "service.name": "docs", "service.version": isLate ? "v42" : "v41" },
      attributes: { "gen_ai.request.max_tokens": isLowered ? 256 : 1024 },
    });
  });
}

const CLAIM = "On summarize, max_tokens went from 1024 to 256 with release v42.";

test("the filtered list says what changed, and each number opens its traces", async ({ page, project }) => {
  await project.send(loweredLimit());
  await page.goto(project.url("/traces?outcome=truncated"));
  const changed = page.getByRole("region", { name: "What changed" });
  await changed.locator("summary", { hasText: CLAIM }).click();

  const pair = changed.getByRole("table", { name: "A good call beside a bad one" });
  await expect(pair.getByRole("row", { name: "max_tokens" }).getByRole("cell")).toHaveText(["1024", "256"]);
  await expect(changed.getByRole("link", { name: "How to fix" })).toHaveAttribute(
    "href",
    /^\/causes\/output_truncated\?.*operation=summarize/,
  );
  await expectAccessible(page);

  await changed
    .getByRole("link", { name: /\(40 of \d+\)/ })
    .first()
    .click();
  await expect(page.getByRole("heading", { name: "40 calls in 40 traces" })).toBeVisible();

  await page.goto(project.url("/traces?outcome=refusal"));
  await expect(page.getByText("No rise stands out from chance in this range.").filter({ visible: true })).toBeVisible();
});

test("the API gives the onset and findings, or neither", async ({ request, project }) => {
  const spans = loweredLimit();
  await project.send(spans);
  const get = async (path: string) => (await request.get(project.url(path))).json();

  const { onset, findings } = await get("/api/v1/changes?outcome=truncated&range=30m");
  expect(Math.abs(Date.parse(onset) - spans[240].start)).toBeLessThan(60_000);
  expect(findings[0]).toMatchObject({
    dimension: "max_tokens",
    value: "256",
    sentence: expect.stringContaining(CLAIM),
  });
  for (const { count, calls, filter } of [findings[0].before, findings[0].during]) {
    expect(await get(`/api/v1/metrics?${filter}`)).toMatchObject({ calls, matching_calls: count });
  }

  const [ofRuns] = (await get("/api/v1/changes?ending=bad&range=30m")).findings;
  expect(ofRuns).toMatchObject({
    dimension: "max_tokens",
    sentence: expect.stringMatching(/^Runs that ended as Truncated/),
  });
  expect(await get(`/api/v1/metrics?${ofRuns.during.filter}`)).toMatchObject({
    runs: ofRuns.during.calls,
    endings: { truncated: ofRuns.during.count },
  });
  for (const query of ["ending=answered", "ending=any", "ending=failed,refusal"]) {
    expect(await get(`/api/v1/changes?${query}`)).toMatchObject({ status: 400, errors: [{ field: "ending" }] });
  }

  expect(await get("/api/v1/changes?outcome=truncated&operation=chat")).toEqual({ onset: null, findings: [] });
  for (const query of ["", "outcome=truncated,refusal", "outcome=cut"]) {
    expect(await get(`/api/v1/changes?${query}`)).toMatchObject({ status: 400, errors: [{ field: "outcome" }] });
  }
});

test("an overload is named and its issue leads, with the same figures on each page", async ({ page, project }) => {
  const now = Date.now();
  const older = ["rate_limit", "timeout", "network", "server_error"];
  await project.send(
    Array.from({ length: 1200 }, (_, position) => {
      const isOverloaded = position >= 1140 && position % 3 < 2;
      const kind = isOverloaded ? "overloaded" : position < 1140 && older[position % 20];
      return call({
        name: "summarize",
        model: "claude-haiku-4-5",
        start: now - (1204 - position) * 15_000,
        failed: Boolean(kind),
        attributes: { "gen_ai.provider.name": "anthropic", ...(kind && { "lastword.error_kind": kind }) },
      });
    }),
  );
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const issues = page.getByRole("list", { name: "Issues" }).getByRole("listitem");
  await expect(async () => {
    await page.goto(project.url("/"));
    await expect(issues.first()).toContainText("Overloaded in");
  }).toPass();
  const changed = page.locator("#what-changed");
  await expect(changed).toContainText(/Anthropic overloaded since .*\d\d:\d\d/);
  const figures = /rose from .* to .*? \(40 of \d+\)/.exec(await changed.innerText())[0];
  await changed.getByRole("button", { name: "Copy summary" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(figures);

  await changed.getByRole("link", { name: "How to fix" }).click();
  await expect(page.getByRole("link", { name: "40 calls in 40 traces" })).toBeVisible();
  await expect(page.getByRole("region", { name: "What changed" })).toContainText(figures);
  await page.goto(project.url("/"));
  await issues.first().getByRole("link").first().click();
  await expect(page).toHaveURL(/\/issues\//);
  await expect(changed).toContainText(figures);
});

test("a cut-off's fix page has the overview's figures, and counts a Likely truncated call apart", async ({
  page,
  project,
}) => {
  const likely = call({
    name: "summarize",
    start: Date.now() - 300_000,
    finish: "unknown",
    resource: { "service.name": "docs", "service.version": "v42" },
    attributes: { "gen_ai.request.max_tokens": 256, "gen_ai.usage.output_tokens": 256 },
  });
  await project.send([...loweredLimit(), likely]);
  await page.goto(project.url("/"));
  const changed = page.locator("#what-changed");
  await expect(changed).toContainText(CLAIM);
  const figures = /rose from .* to .*? \(40 of \d+\)/.exec(await changed.innerText())[0];
  await changed.getByRole("link", { name: "How to fix" }).click();
  await expect(page.getByRole("link", { name: "40 calls in 40 traces" })).toBeVisible();
  await expect(page.getByRole("region", { name: "What changed" })).toContainText(figures);
  await expect(page.getByText("Not counted: 1 call shown as Likely truncated")).toBeVisible();
  await expect(page.getByRole("region", { name: "Diagnosis" })).not.toContainText(/\b41 (of|cut)/);
});

for (const titleLimit of [32, 256]) {
  test(`a lowered limit is told from that of a title call, ${titleLimit}`, async ({ page, project }) => {
    const now = Date.now();
    const requests = Array.from({ length: 200 }, (_, position) => {
      const [start, isLate] = [now - (204 - position) * 30_000, position >= 140];
      const resource = { "service.name": "docs", "service.version": isLate ? "v42" : "v41" };
      const parent = span({ name: "summarize", start, durationMs: 4000, resource });
      const answer = (afterMs: number, limit: number, length: number) =>
        call({
          parent,
          start: start + afterMs,
          finish: length >= limit ? "length" : "stop",
          attributes: { "gen_ai.request.max_tokens": limit, "gen_ai.usage.output_tokens": Math.min(limit, length) },
        });
      return [parent, answer(0, isLate ? 256 : 1024, 180 + ((position * 37) % 300)), answer(2000, titleLimit, 9)];
    });
    await project.send(requests.flat());
    await page.goto(project.url("/"));
    const changed = page.locator("#what-changed");
    await expect(changed).toContainText(CLAIM);
    await changed.getByRole("link", { name: "How to fix" }).first().click();
    await expect(page.getByRole("region", { name: "Diagnosis" }).getByRole("heading")).toHaveText(
      "The limit was lowered from 1024 to 256 in release v42",
    );
  });
}

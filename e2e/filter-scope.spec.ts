import { call, expect, test } from "./support/test";

const HOUR = 3_600_000;

test("a cause narrows the overview, and a mistyped filter shows no numbers", async ({ page, project }) => {
  const failure = (type: string) => call({ failed: true, attributes: { "error.type": type } });
  await project.send([failure("RateLimitError"), failure("RateLimitError"), failure("APITimeoutError"), call()]);
  await page.goto(project.url("/?cause=rate_limit"));
  await expect(page.getByRole("table", { name: "By model" })).toContainText("2 of 4");
  await page.getByRole("table", { name: "By model" }).getByRole("link", { name: "2", exact: true }).click();
  await expect(page).toHaveURL(/\/traces\?cause=rate_limit&model=gpt-4o/);
  await expect(page.getByText("2 calls in 2 traces")).toBeVisible();

  for (const path of ["/", "/traces", "/issues", "/coverage", "/causes"]) {
    await page.goto(project.url(`${path}?servce=docs`));
    await expect(page.getByRole("main")).toContainText("Did you mean service?");
    await expect(page.getByRole("main")).not.toContainText(/\d/);
  }
  const refused = await page.request.get(project.url("/api/v1/metrics?servce=docs"));
  expect([refused.status(), (await refused.json()).errors[0].field]).toEqual([400, "servce"]);
  await expect(await page.request.get(project.url("/api/v1/metrics?utm_source=mail"))).toBeOK();
});

test("a range that begins before the retention says so", async ({ page, project }) => {
  await project.send([call({ start: Date.now() - 72 * HOUR }), call()]);
  await expect(await page.request.patch(project.url("/api/v1/project"), { data: { retention_days: 1 } })).toBeOK();
  await page.goto(project.url("/traces?range=7d"));
  await expect(page.getByRole("status").filter({ hasText: "past the retention" })).toBeVisible();
  const metrics = await (await page.request.get(project.url("/api/v1/metrics?range=7d"))).json();
  expect(metrics).toMatchObject({
    calls: 2,
    matching_traces: 1,
    past_retention: { note: expect.stringContaining("retention") },
  });
});

import { call, expect, expectAccessible, test } from "./support/test";

test("every error and a tenth of the rest read as 1%, and counts open their traces", async ({
  page,
  request,
  project,
}) => {
  const now = Date.now();
  await project.send(
    Array.from({ length: 218 }, (_, nth) => {
      const failed = nth % 11 === 0;
      return call({ start: now - (nth + 1) * 60_000, failed, traceState: failed ? "ot=th:0" : "ot=th:e666" });
    }),
  );
  expect(await (await request.get(project.url("/api/v1/metrics"))).json()).toMatchObject({
    calls: 218,
    rates: { error_rate: 0.01, bad_run_rate: 0.01 },
    estimates: { calls: 2000, counts: { failed: 20 }, runs: 2000, endings: { failed: 20 } },
  });

  await page.goto(project.url("/"));
  await expect(page.getByText("218 of about 2,000 calls arrived")).toBeVisible();
  await expect(page.getByRole("heading", { name: "≈99% of 218 runs were answered" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("listitem", { name: "Failed" }).getByRole("link", { name: "≈1%" }).click();
  await expect(page.getByRole("heading", { name: "20 calls in 20 traces" })).toBeVisible();
  await expect(page.getByText("≈1% of about 2,000 calls")).toBeVisible();

  await page.goto(project.url("/coverage"));
  await expect(page.getByRole("list", { name: "Sampled services" })).toContainText("checkout is sampled");
});

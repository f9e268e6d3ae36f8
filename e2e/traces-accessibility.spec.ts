import { call, expect, expectAccessible, test } from "./support/test";
import { panel, rows, run, spanDetail, visit } from "./support/trace-pages";

const traffic = () => [
  ...run("summarize", 1, ["stop", "length"]),
  ...run("moderate", 2, ["content_filter", "refusal"]),
  call({ failed: true, attributes: { "error.type": "RateLimitError" } }),
  call({ attributes: { "lastword.empty_response": true, "lastword.finish_missing": true } }),
];

for (const colorScheme of ["light", "dark"] as const) {
  test(`the list, the panel and the trace page pass axe in ${colorScheme}`, async ({ page, project }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await project.send(traffic());
    await visit(page, project.url("/traces"));
    await expectAccessible(page);
    await rows(page).getByRole("link", { name: "summarize" }).click();
    await expect(spanDetail(page)).toContainText("How to fix");
    await expectAccessible(page);
    await page.getByRole("link", { name: "Open as a page" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("summarize");
    await expectAccessible(page);
  });
}

test("a phone can filter, open a trace and reach the fix steps without scrolling sideways", async ({
  page,
  project,
}) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await project.send(traffic());
  await visit(page, project.url("/traces"));
  await page.getByRole("button", { name: "Filters" }).click();
  await page.getByRole("group", { name: "Ending" }).getByRole("checkbox", { name: "Truncated" }).click();
  await page.getByRole("button", { name: "Show 1 run" }).click();
  await expect(rows(page).getByRole("link", { name: "Truncated" })).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await rows(page).getByRole("link", { name: "summarize" }).click();
  await expect(spanDetail(page).getByRole("link", { name: "How to fix" })).toBeInViewport({ ratio: 1 });
  await page.goBack();
  await expect(panel(page)).toBeHidden();
});

test("a phone's top bar gives the project's name the free room", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto("/causes");
  const name = page.getByRole("button", { name: "Project: Default" }).getByText("Default");
  expect(await name.evaluate((text) => text.scrollWidth - text.clientWidth)).toBe(0);
});

test("beside an open panel on a laptop, the active filters and a row's note stay whole", async ({ page, project }) => {
  await page.setViewportSize({ width: 1360, height: 850 });
  await project.send(traffic());
  await visit(page, project.url("/traces?outcome=truncated"));
  await rows(page).getByRole("link", { name: "summarize" }).click();
  await expect(panel(page)).toBeVisible();
  await expect(page.getByRole("button", { name: "Remove Outcome Truncated" })).toBeInViewport({ ratio: 1 });
  const note = rows(page).getByText(/\d+ \/ \d+ tokens/);
  expect(await note.evaluate((text) => text.scrollWidth - text.clientWidth)).toBe(0);
});

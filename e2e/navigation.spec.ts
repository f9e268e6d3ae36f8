import type { Page } from "@playwright/test";
import { call, expect, test } from "./support/test";

const HOUR = 3_600_000;
const tabs = (page: Page) => page.getByRole("navigation", { name: "Main" }).getByRole("link");
const queryOf = (page: Page) => Object.fromEntries(new URL(page.url()).searchParams);

async function openTab(page: Page, path: string): Promise<void> {
  const tab = tabs(page).and(page.locator(`[href^="${path}?"]`));
  await tab.click();
  await expect(tab).toHaveAttribute("aria-current", "page");
}

function traffic() {
  const from = (service: string, environment: string, hoursAgo: number) =>
    call({
      finish: "length",
      start: Date.now() - hoursAgo * HOUR,
      resource: { "service.name": service, "deployment.environment.name": environment },
    });
  return [from("docs", "live", 1), from("docs", "live", 48), from("docs", "staging", 1), from("shop", "live", 1)];
}

test("eight tabs at most lead to Compare, and to incidents beside their rules", async ({ page, project }) => {
  await project.send(traffic());
  await page.goto(project.url("/"));
  expect(await tabs(page).count()).toBeLessThanOrEqual(8);
  await tabs(page).getByText("Compare").click();
  await expect(page.getByRole("heading", { name: "Compare", exact: true })).toBeVisible();
  await tabs(page).getByText("Alerts").click();
  await expect(page.getByRole("heading", { name: "No open incidents" })).toBeVisible();
  await page.getByRole("navigation", { name: "Alerts" }).getByRole("link", { name: "Rules" }).click();
  await expect(page).toHaveURL(/\/alerts\?/);
  await expect(tabs(page).getByText("Alerts")).toHaveAttribute("aria-current", "page");
});

test("range, service and environment carry over, through tabs that do not use them", async ({ page, project }) => {
  await project.send(traffic());
  const time = { from: new Date(Date.now() - 72 * HOUR).toISOString(), to: new Date().toISOString() };
  const scope = { ...time, service: "docs", environment: "live", project: project.slug };
  await page.goto(project.url(`/traces?${new URLSearchParams({ ...scope, outcome: "truncated" })}`));
  for (const path of ["/issues", "/compare", "/causes", "/coverage", "/"]) {
    await openTab(page, path);
    expect(queryOf(page), path).toEqual(scope);
  }
  await expect(page.getByRole("heading", { name: /of 2 runs/ })).toBeVisible();

  for (const path of ["/incidents", "/settings"]) {
    await openTab(page, path);
    expect(queryOf(page), path).toEqual({ project: project.slug });
  }
  await page.reload();
  await expect(tabs(page).getByText("Traces")).toHaveAttribute("href", /service=docs/);
  await openTab(page, "/");
  expect(queryOf(page)).toEqual(scope);

  await page.getByLabel("Environment").selectOption("");
  await expect(page.getByRole("heading", { name: /of 3 runs/ })).toBeVisible();
  await openTab(page, "/issues");
  expect(queryOf(page)).toEqual({ ...time, service: "docs", project: project.slug });

  await page.getByRole("button", { name: /^Project:/ }).click();
  await page.getByRole("menuitem", { name: "Default" }).click();
  await expect.poll(() => queryOf(page)).toEqual(time);
});

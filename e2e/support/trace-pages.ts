import type { Locator, Page } from "@playwright/test";
import { call, span, type TestSpan } from "@/testing/spans";
import { expect } from "./test";

export const rows = (page: Page): Locator => page.getByRole("table", { name: "Traces" }).locator("tbody tr");
export const panel = (page: Page): Locator => page.getByRole("complementary", { name: "Trace" });
export const spanDetail = (page: Page): Locator => page.getByRole("region", { name: "Span" });
export const runLine = (page: Page): Locator => page.getByRole("region", { name: "Ending", exact: true });
export const selectedSpan = (page: Page): Locator => page.getByRole("treeitem", { selected: true });

/** A root span with one call under it for each finish word. */
export function run(name: string, minutesAgo: number, finishes: string[], model = "gpt-4o"): TestSpan[] {
  const root = span({ name, start: Date.now() - minutesAgo * 60_000, durationMs: 1000 * finishes.length });
  const calls = finishes.map((finish, index) =>
    call({ parent: root, finish, model, start: root.start + 1000 * index, durationMs: 900 }),
  );
  return [root, ...calls];
}

/** Opens the list or a trace, and waits until it listens for keys, which is the last thing that hydration does. */
export async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  const help = page.getByRole("dialog", { name: "Keyboard shortcuts" });
  await expect(async () => {
    await page.keyboard.press("?");
    await expect(help).toBeVisible({ timeout: 500 });
  }).toPass();
  await help.getByRole("button", { name: "Close" }).click();
  await expect(help).toBeHidden();
  await page.evaluate(() => (document.activeElement as HTMLElement).blur());
}

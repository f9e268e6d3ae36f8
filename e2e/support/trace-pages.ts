import type { Locator, Page } from "@playwright/test";
import { call, span, type TestSpan } from "./spans";
import { expect } from "./test";

export const rows = (page: Page): Locator => page.getByRole("table", { name: "Traces" }).locator("tbody tr");
export const panel = (page: Page): Locator => page.getByRole("complementary", { name: "Trace" });
export const spanDetail = (page: Page): Locator => page.getByRole("region", { name: "Span" });
export const selectedSpan = (page: Page): Locator => page.getByRole("treeitem", { selected: true });

/** A root span with one call under it for each finish word. */
export function run(name: string, minutesAgo: number, finishes: string[], model = "gpt-4o"): TestSpan[] {
  const root = span({ name, start: Date.now() - minutesAgo * 60_000, durationMs: 1000 * finishes.length });
  const calls = finishes.map((finish, index) =>
    call({ parent: root, finish, model, start: root.start + 1000 * index, durationMs: 900 }),
  );
  return [root, ...calls];
}

/** Opens a page and waits until it reacts to input, which is once React has adopted its heading. */
export async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await expect(page.getByRole("heading", { level: 1 })).toBeAttached();
  await page.waitForFunction(() =>
    Object.keys(document.querySelector("h1") ?? {}).some((key) => key.startsWith("__react")),
  );
}

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Page } from "@playwright/test";
import { test as base, expect } from "./test";
import { rows } from "./trace-pages";

/** A newcomer has an empty folder. */
export const test = base.extend<{ folder: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  folder: async ({}, use) => {
    const folder = await mkdtemp(path.join(tmpdir(), "lastword-newcomer-"));
    await use(folder);
    await rm(folder, { recursive: true, force: true });
  },
});

/** What the stand-in answers within the samples' 16 tokens. */
export const TRUNCATED_ANSWER = "Tides rise and fall because the Moon pulls harder on the near side of the Earth\n";

/** Opens each tab in turn, and gives the code blocks that the first one then shows, folded ones too. */
export async function codeOfTab(page: Page, ...names: [string, ...string[]]): Promise<string[]> {
  for (const name of names) {
    // A click before hydration does nothing.
    await expect(async () => {
      await page.getByRole("tab", { name, exact: true }).click();
      await expect(page.getByRole("tabpanel", { name, exact: true })).toBeVisible({ timeout: 1_000 });
    }).toPass();
  }
  await expect(page.getByRole("tabpanel")).toHaveCount(names.length);
  const panel = page.getByRole("tabpanel", { name: names[0], exact: true });
  for (const folded of await panel.locator("details:not([open]) > summary:visible").all()) await folded.click();
  return panel.locator("pre:visible").allInnerTexts();
}

/** The waiting page turns into the list by itself, and one click leads from the call to its fix. */
export async function expectTruncatedWithFix(page: Page): Promise<void> {
  await expect(rows(page)).toHaveText([/chat gpt-4o-mini.*Truncated.*16 \/ 16 tokens/]);
  await rows(page).getByRole("link", { name: "Truncated" }).click();
  await expect(page).toHaveURL(/\/causes\/output_truncated/);
  await expect(page.getByRole("heading", { name: /Raise the output limit/ })).toBeVisible();
}

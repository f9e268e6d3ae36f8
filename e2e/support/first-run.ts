import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Page } from "@playwright/test";
import { startOpenAiStandIn } from "./openai-stand-in";
import type { Env } from "./shell";
import { test as base, expect } from "./test";
import { rows } from "./trace-pages";

/** A newcomer has an empty folder, and the settings of a provider. */
export const test = base.extend<{ folder: string; providerEnv: Env }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  folder: async ({}, use) => {
    const folder = await mkdtemp(path.join(tmpdir(), "lastword-newcomer-"));
    await use(folder);
    await rm(folder, { recursive: true, force: true });
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  providerEnv: async ({}, use) => {
    const provider = await startOpenAiStandIn();
    await use({ OPENAI_BASE_URL: provider.url, OPENAI_API_KEY: "unused" });
    provider.close();
  },
});

/** Opens each tab in turn, and gives the code blocks that the first one then shows. */
export async function codeOfTab(page: Page, ...names: [string, ...string[]]): Promise<string[]> {
  for (const name of names) {
    // A click before hydration does nothing.
    await expect(async () => {
      await page.getByRole("tab", { name, exact: true }).click();
      await expect(page.getByRole("tabpanel", { name, exact: true })).toBeVisible({ timeout: 1_000 });
    }).toPass();
  }
  await expect(page.getByRole("tabpanel")).toHaveCount(names.length);
  return page.getByRole("tabpanel", { name: names[0], exact: true }).locator("pre:visible").allInnerTexts();
}

/** The waiting page turns into the list by itself, and one click leads from the call to its fix. */
export async function expectTruncatedWithFix(page: Page): Promise<void> {
  await expect(rows(page)).toHaveText([/chat gpt-4o-mini.*Truncated.*16 \/ 16 tokens/]);
  await rows(page).getByRole("link", { name: "Truncated" }).click();
  await expect(page).toHaveURL(/\/causes\/output_truncated/);
  await expect(page.getByRole("heading", { name: /Raise the output limit/ })).toBeVisible();
}

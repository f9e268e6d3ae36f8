import { execSync } from "node:child_process";
import { expect, expectAccessible, test } from "./support/test";
import { rows } from "./support/trace-pages";

test("the test request on the first-run page works, and the page notices it", async ({ page, project }) => {
  await page.goto(project.url("/traces"));
  await expect(page.getByText("Waiting for the first span")).toBeVisible();
  await expectAccessible(page);
  execSync(await page.locator("pre", { hasText: "curl" }).innerText(), { stdio: "pipe" });
  await expect(rows(page)).toHaveText([/chat gpt-4o.*Truncated.*256 \/ 256 tokens/]);
});

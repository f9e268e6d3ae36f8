import { call } from "@/testing/spans";
import { test } from "./support/command";
import { Client } from "./support/team";
import { expect, expectAccessible } from "./support/test";

test("the demo is within reach after the first call, says what it is, and can be removed", async ({
  lastword,
  page,
}) => {
  test.slow();
  // A day's retention keeps the demo small.
  const { url, output } = await lastword.start({ RETENTION_DAYS: "1" });
  const client = new Client(url);
  await client.send([call()]);
  await page.goto(`${url}/traces`);
  const offer = page.getByRole("menuitem", { name: "Try the demo" });
  const openMenu = () =>
    expect(async () => {
      await page.getByRole("button", { name: "Project: Default" }).click();
      await expect(offer).toBeVisible({ timeout: 2000 });
    }).toPass();
  await openMenu();
  await offer.click();
  await page.getByRole("button", { name: "Load demo data" }).click();
  await page.getByRole("link", { name: "Generated data" }).click({ timeout: 240_000 });
  await expect(page.getByText("Two days of generated traffic")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Remove the demo" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page).toHaveURL(`${url}/`);
  await openMenu();
  expect((await client.json("GET", "/api/v1/projects")).projects).toMatchObject([{ slug: "default" }]);
  expect(output()).not.toMatch(/error/i);
});

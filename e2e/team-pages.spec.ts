import { expect } from "@playwright/test";
import { ADMIN_EMAIL, createAdmin, openWith, signInOn, startTeam, test } from "./support/team";
import { call, expectAccessible } from "./support/test";

test("someone outside the default project gets the page they asked for, in their own", async ({ lastword, page }) => {
  const team = await startTeam(lastword);
  const admin = await createAdmin(team);
  await admin.json("PATCH", "/api/v1/project", { name: "Confidential" });
  await admin.json("POST", "/api/v1/projects", { slug: "billing", name: "Billing" });
  await admin.addMember("outsider@example.com", "member", "billing");
  await (await admin.newSender("billing")).send([call({ finish: "length" })]);
  const note = page.getByText("That link names no project of yours, so it opened in Billing.");

  await page.goto(`${team.publicUrl}/traces?outcome=truncated`);
  await signInOn(page, "outsider@example.com");
  await expect(page).toHaveURL(/\/traces\?outcome=truncated&project=billing/);
  await expect(page.getByRole("button", { name: "Project: Billing" })).toBeVisible();
  await expect(note).toBeVisible();
  await page.getByRole("link", { name: "Alerts" }).click();
  await expect(note).toBeHidden();

  await page.goto(`${team.publicUrl}/alerts/channels`);
  await expect(page).toHaveURL(`${team.publicUrl}/alerts/channels?project=billing`);

  for (const path of ["/account", "/issues?project=default"]) {
    await page.goto(team.publicUrl + path);
    await expect(page.getByRole("banner")).not.toContainText(/default/i);
    await expect(page.getByRole("banner").getByRole("link", { name: "Traces" })).toHaveAttribute(
      "href",
      /project=billing/,
    );
    expect(await page.content()).not.toContain("Confidential");
  }
  await expect(page.getByText("Nothing at this address")).toBeVisible();
});

test("a form sent after the session ended offers sign-in, and keeps what was typed", async ({ lastword, page }) => {
  const team = await startTeam(lastword);
  await createAdmin(team);
  await page.goto(`${team.publicUrl}/settings`);
  await signInOn(page, ADMIN_EMAIL);
  const dialog = await openWith(page, "New project");
  await dialog.getByLabel("Name").fill("Typed with care");
  await page.context().clearCookies();
  await dialog.getByRole("button", { name: "Create project" }).click();
  await expect(dialog.getByRole("alert")).toContainText("Your session has ended.");
  await expect(dialog).not.toContainText("Bearer");
  await expectAccessible(page);

  const link = dialog.getByRole("link", { name: "Sign in again" });
  const address = await link.getAttribute("href");
  const [tab] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
  await Promise.all([tab.waitForEvent("close"), signInOn(tab, ADMIN_EMAIL)]);
  await expect(dialog.getByRole("alert")).toContainText("You are signed in again.");
  await dialog.getByRole("button", { name: "Create project" }).click();
  await expect(page.getByRole("button", { name: "Project: Typed with care" })).toBeVisible();

  // A tab that may not close itself goes back to the page.
  await page.goto(team.publicUrl + address);
  await expect(page).toHaveURL(`${team.publicUrl}/settings`);
});

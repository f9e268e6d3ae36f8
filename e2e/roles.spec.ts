import { expect } from "@playwright/test";
import { ADMIN_EMAIL, createAdmin, openWith, signInOn, startTeam, test } from "./support/team";
import { expectAccessible } from "./support/test";

test("no role changes before it is confirmed, and stepping down says what is lost", async ({ lastword, page }) => {
  const team = await startTeam(lastword);
  const admin = await createAdmin(team);
  const email = "colleague@example.com";
  const colleague = await admin.addMember(email, "viewer");
  const standing = async () => (await admin.json("GET", "/api/v1/members")).members.find((one) => one.email === email);
  await page.goto(`${team.publicUrl}/settings/members`);
  await signInOn(page, ADMIN_EMAIL);

  const dialog = await openWith(page, `Role of ${email}`);
  await dialog.getByLabel("Role").press("ArrowDown");
  await dialog.getByLabel("Role").press("ArrowDown");
  await expectAccessible(page);
  expect(await standing()).toMatchObject({ role: "viewer" });
  await dialog.getByRole("button", { name: "Change" }).click();
  await expect.poll(standing).toMatchObject({ role: "admin" });
  const { events } = await admin.json("GET", "/api/v1/audit-events");
  expect(events.filter(({ action }) => action === "Change a member's role")).toHaveLength(1);

  await page.goto(`${team.publicUrl}/settings/accounts`);
  await expect(await openWith(page, `${email} is a server admin`)).toContainText("reset any password");
  expect(await colleague.status("GET", "/api/v1/accounts")).toBe(403);
  await dialog.getByRole("button", { name: "Promote" }).click();
  await expect(dialog).toBeHidden();
  expect(await colleague.status("GET", "/api/v1/accounts")).toBe(200);

  await page.context().clearCookies();
  await page.reload();
  await signInOn(page, email);
  await expect(await openWith(page, `${email} is a server admin`)).toContainText("Only another server admin can undo");
  await dialog.getByRole("button", { name: "Demote" }).click();
  await expect(page).toHaveURL(`${team.publicUrl}/`);
  expect(await colleague.status("GET", "/api/v1/accounts")).toBe(403);

  await page.goto(`${team.publicUrl}/settings/members`);
  await expect(await openWith(page, `Role of ${email}`)).toContainText("Only another admin can give the role back");
  await dialog.getByLabel("Role").selectOption("member");
  await dialog.getByRole("button", { name: "Change" }).click();
  await expect(page).toHaveURL(`${team.publicUrl}/`);
  expect(await standing()).toMatchObject({ role: "member" });
});

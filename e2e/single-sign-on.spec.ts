import { expect } from "@playwright/test";
import { freePort } from "../db/embedded/free-port";
import { CLIENT, signInAtProvider, startIdentityProvider } from "./support/identity-provider";
import { ADMIN_EMAIL, createAdmin, signInOn, startTeam, test } from "./support/team";

test("single sign-on through a real OIDC provider", async ({ lastword, page, context }) => {
  test.slow();
  const providerPort = await freePort();
  const oidc = { ...CLIENT, OIDC_ISSUER_URL: `http://127.0.0.1:${providerPort}`, OIDC_ALLOWED_DOMAINS: "Example.com" };
  const team = await startTeam(lastword, oidc);
  const { publicUrl } = team;
  const admin = await createAdmin(team);
  const emails = async () => (await admin.json("GET", "/api/v1/accounts")).accounts.map(({ email }) => email);

  async function signInAs(email: string, address = `${publicUrl}/sign-in`): Promise<void> {
    await context.clearCookies();
    await page.goto(address);
    await page.getByRole("button", { name: "Continue with single sign-on" }).click();
    await signInAtProvider(page, email);
  }

  await test.step("a provider that is down at start is named, and needs no restart", async () => {
    await page.goto(`${publicUrl}/sign-in`);
    await page.getByRole("button", { name: "Continue with single sign-on" }).click();
    await expect(page.getByText("The identity provider cannot be reached.")).toBeVisible();
  });
  const provider = await startIdentityProvider(providerPort, publicUrl);

  await test.step("an allowed domain gets in as a viewer, on the page it asked for", async () => {
    const link = `${publicUrl}/traces?outcome=truncated,refusal&model=a%26b&from=2026-01-01T00:00:00Z`;
    await signInAs("new@example.com", link);
    await expect(page.getByRole("button", { name: "Account: new" })).toBeVisible();
    expect([...new URL(page.url()).searchParams]).toEqual([...new URL(link).searchParams]);
    const { members } = await admin.json("GET", "/api/v1/members");
    expect(members).toContainEqual(expect.objectContaining({ email: "new@example.com", role: "viewer" }));
  });

  await test.step("other domains and unverified emails get no account", async () => {
    for (const email of ["new@notexample.com", "new@example.com.test"]) {
      await signInAs(email);
      await expect(page.getByText("Your email's domain may not sign in here.")).toBeVisible();
    }
    await signInAs("unverified@example.com");
    await expect(page.getByText("The identity provider has not verified your email.")).toBeVisible();
    expect(await emails()).toEqual([ADMIN_EMAIL, "new@example.com"]);
  });

  await test.step("a callback that this browser did not ask for signs nobody in", async () => {
    await page.goto(`${publicUrl}/api/auth/callback/oidc?code=made-up&state=made-up`);
    await expect(page.getByText("That sign-in took too long, or began in another browser.")).toBeVisible();
  });

  await test.step("an account with a password must connect single sign-on itself", async () => {
    await signInAs(ADMIN_EMAIL, `${publicUrl}/account`);
    await expect(page.getByText("Your email already has an account.")).toBeVisible();
    await signInOn(page, ADMIN_EMAIL);
    await page.getByRole("button", { name: "Connect single sign-on" }).click();
    await expect(page.getByText("Connected.")).toBeVisible();
    await signInAs(ADMIN_EMAIL);
    await expect(page.getByRole("button", { name: "Account: Admin" })).toBeVisible();
    const { events } = await admin.json("GET", "/api/v1/server/audit-events?limit=2");
    expect(events).toMatchObject([
      { action: "Sign in with single sign-on", actor: ADMIN_EMAIL, address: "127.0.0.1" },
      { action: "Connect single sign-on", actor: ADMIN_EMAIL },
    ]);
  });
  provider.close();
});

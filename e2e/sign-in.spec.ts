import { expect } from "@playwright/test";
import {
  ADMIN_EMAIL,
  type Client,
  createAdmin,
  PASSWORD,
  signInOn,
  startTeam,
  TEAM_HOST,
  test,
  tokenOf,
} from "./support/team";

const guess = (client: Client, password = "a wrong password"): Promise<number> =>
  client.status("POST", "/api/auth/sign-in", { email: ADMIN_EMAIL, password });

const from = (client: Client, forwardedFor: string): Client => client.with({ "x-forwarded-for": forwardedFor });

test("reached directly: return addresses, the script policy, the rate limit and a reset", async ({
  lastword,
  page,
}) => {
  const team = await startTeam(lastword);
  const { stranger, publicUrl } = team;
  const admin = await createAdmin(team);

  await test.step("a return address stays on the site", async () => {
    await page.goto(`${publicUrl}/sign-in?next=${encodeURIComponent("//localhost/")}`);
    await signInOn(page, ADMIN_EMAIL);
    await expect(page).toHaveURL(`${publicUrl}/`);
    const onward = await admin.request("GET", `/sign-in?next=${encodeURIComponent("/.//localhost/")}`);
    expect(onward.headers.get("location")).toBe("/");
  });

  await test.step("the first-run page asks for a key, and markup in it cannot run a script", async () => {
    await expect(page.getByText("Exporters need an ingest key.")).toBeVisible();
    await expect(page.getByRole("tabpanel").first()).toContainText("Authorization=Bearer%20YOUR_INGEST_KEY");
    const blocked = await page.evaluate(() => {
      document.body.insertAdjacentHTML("beforeend", `<img src="data:," onerror="document.title = 'ran'">`);
      return new Promise((resolve) => addEventListener("securitypolicyviolation", (e) => resolve(e.violatedDirective)));
    });
    expect(blocked).toBe("script-src-attr");
    const policy = async () => (await stranger.request("GET", "/sign-in")).headers.get("content-security-policy");
    expect(await policy()).not.toBe(await policy());
  });

  await test.step("there is no way to sign up", async () => {
    const person = { name: "Stranger", email: "stranger@example.com", password: PASSWORD };
    expect(await stranger.status("POST", "/api/auth/sign-up/email", person)).toBe(404);
    for (const path of ["setup", "join", "reset-password"]) {
      expect(await stranger.status("POST", `/api/auth/${path}`, { ...person, token: tokenOf(team.setupLink) })).toBe(
        410,
      );
    }
  });

  await test.step("a forged forwarding header buys no more guesses", async () => {
    const forged = (n: number) => from(stranger, `192.0.2.${n}`).with({ "x-lastword-client-address": `192.0.2.${n}` });
    const statuses = await Promise.all(Array.from({ length: 14 }, (_, n) => guess(forged(n))));
    expect(statuses.sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
    const refused = await stranger.request("POST", "/api/auth/sign-in", { email: ADMIN_EMAIL, password: PASSWORD });
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(600);
  });

  await test.step("the command's link sets a new password, lifts the lock and ends the old sessions", async () => {
    const unknown = await lastword.run(["reset-password", "nobody@example.com"], team.settings);
    const command = await lastword.run(["reset-password", "Admin@example.com"], team.settings);
    expect([await unknown.exited, await command.exited]).toEqual([1, 0]);
    expect(unknown.output()).toContain("No account has the email nobody@example.com");
    const [link = ""] = /http\S+/.exec(command.output()) ?? [];
    await page.goto(link);
    await page.getByLabel("New password").fill("another long password");
    await page.getByRole("button", { name: "Set password" }).click();
    await expect(page.getByRole("button", { name: "Account: Admin" })).toBeVisible();
    expect(await admin.status("GET", "/api/v1/traces")).toBe(401);
    expect(await guess(stranger, "another long password")).toBe(200);
    expect(
      await stranger.status("POST", "/api/auth/reset-password", { token: tokenOf(link), password: PASSWORD }),
    ).toBe(410);
  });
});

test("behind a TLS proxy: cookies, foreign origins, a limit for each client, and accounts", async ({ lastword }) => {
  const origin = `https://${TEAM_HOST}`;
  const team = await startTeam(lastword, { PUBLIC_URL: origin, TRUSTED_PROXIES: "loopback" });
  const { stranger } = team;
  let admin = await createAdmin(team);

  await test.step("the session's cookie is for https alone, and hidden from scripts", async () => {
    const { headers } = await stranger.request("POST", "/api/auth/sign-in", { email: ADMIN_EMAIL, password: PASSWORD });
    const [cookie = "", ...others] = headers.getSetCookie();
    expect(others).toEqual([]);
    expect(cookie).toMatch(/^__Secure-lastword\.session_token=/);
    expect(cookie.split("; ")).toEqual(expect.arrayContaining(["Secure", "HttpOnly", "SameSite=Lax"]));
    expect(headers.get("strict-transport-security")).toMatch(/max-age/);
  });

  await test.step("a write must come from our own pages", async () => {
    const write = (headers: Record<string, string>) =>
      admin.with(headers).status("POST", "/api/v1/ingest-keys", { name: "Key" });
    expect(await write({ origin })).toBe(201);
    expect(await write({ origin: `https://wiki.${TEAM_HOST}` })).toBe(403);
    expect(await guess(stranger.with({ origin: "https://example.com" }), PASSWORD)).toBe(403);
  });

  await test.step("one client's guesses do not lock out another", async () => {
    // The proxy appends the address it saw to whatever the client sent.
    const guesses = Array.from({ length: 11 }, (_, n) => guess(from(stranger, `198.51.100.${n}, 192.0.2.1`)));
    expect((await Promise.all(guesses)).sort()).toEqual([...Array(10).fill(401), 429]);
    expect(await guess(from(stranger, "192.0.2.2"), PASSWORD)).toBe(200);
    const { events } = await admin.json("GET", "/api/v1/server/audit-events?limit=1");
    expect(events).toMatchObject([{ action: "Sign in", actor: ADMIN_EMAIL, address: "192.0.2.2" }]);
  });

  await test.step("a new password needs the old one, and ends the other sessions", async () => {
    const elsewhere = await stranger.signIn(ADMIN_EMAIL);
    const change = (current: string) => ({ current_password: current, password: "another long password" });
    expect(await admin.status("PUT", "/api/auth/password", change("a wrong password"))).toBe(400);
    expect(await admin.status("PUT", "/api/auth/password", change(PASSWORD))).toBe(200);
    expect(await elsewhere.status("GET", "/api/v1/traces")).toBe(401);
    admin = await stranger.signIn(ADMIN_EMAIL, "another long password");
  });

  await test.step("an invitation never opens an existing account, nor serves another email", async () => {
    const [invited, other] = [
      await admin.addMember("a@example.com", "viewer"),
      await admin.addMember("b@example.com", "viewer"),
    ];
    const { members } = await admin.json("GET", "/api/v1/members");
    await admin.json("DELETE", `/api/v1/members/${members.find(({ email }) => email === "a@example.com").id}`);
    const token = tokenOf(
      (await admin.json("POST", "/api/v1/invitations", { email: "a@example.com", role: "admin" })).url,
    );
    expect(await stranger.status("POST", "/api/auth/join", { token, name: "A", password: "a chosen password" })).toBe(
      409,
    );
    expect(await other.status("POST", "/api/auth/accept", { token })).toBe(403);
    expect(await invited.status("POST", "/api/auth/accept", { token })).toBe(200);
    expect(await invited.status("GET", "/api/v1/members")).toBe(200);
  });

  await test.step("the last server admin stays", async () => {
    const { accounts } = await admin.json("GET", "/api/v1/accounts");
    const { id } = accounts.find(({ email }) => email === ADMIN_EMAIL);
    expect(await admin.status("PATCH", `/api/v1/accounts/${id}`, { server_admin: false })).toBe(409);
    expect(await admin.status("DELETE", `/api/v1/accounts/${id}`)).toBe(409);
    expect(await admin.status("DELETE", `/api/v1/members/${id}`)).toBe(409);
  });

  await test.step("signing out ends the session itself, not only its cookie", async () => {
    await admin.json("POST", "/api/auth/sign-out");
    expect(await admin.status("GET", "/api/v1/traces")).toBe(401);
  });
});

test("every way of setting a password lifts the lock", async ({ lastword }) => {
  const team = await startTeam(lastword, { TRUSTED_PROXIES: "loopback" });
  const phone = from(team.stranger, "192.0.2.1");
  async function lifts(email: string, password: string, set: () => Promise<unknown>) {
    const signIn = (password: string) => phone.status("POST", "/api/auth/sign-in", { email, password });
    await Promise.all(Array.from({ length: 10 }, () => signIn("a wrong password")));
    expect(await signIn(password)).toBe(429);
    await set();
    expect(await signIn(password)).toBe(200);
  }
  await lifts(ADMIN_EMAIL, PASSWORD, () => createAdmin(team));
  const admin = await phone.signIn(ADMIN_EMAIL);
  const email = "new@example.com";
  await lifts(email, PASSWORD, () => admin.addMember(email, "viewer"));

  const password = "another long password";
  const { id } = (await admin.json("GET", "/api/v1/accounts")).accounts.find((account) => account.email === email);
  const token = tokenOf((await admin.json("POST", `/api/v1/accounts/${id}/reset-link`)).url);
  await lifts(email, password, () => phone.enter("/api/auth/reset-password", { token, password }));
  await lifts(ADMIN_EMAIL, password, () =>
    from(admin, "192.0.2.2").json("PUT", "/api/auth/password", { current_password: PASSWORD, password }),
  );
});

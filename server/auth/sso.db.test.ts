import { generateKeyPairSync, sign } from "node:crypto";
import { pino } from "pino";
import { afterAll, expect, test, vi } from "vitest";
import { findAccount, insertUser } from "@/db/access/users";
import { createTestDatabase } from "@/testing/database";
import { readSettings } from "../runtime/settings";
import { createSso } from "./sso";

const ISSUER = "https://accounts.google.com";
const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
let claims = {};

function idToken(): string {
  const now = Math.floor(Date.now() / 1000);
  const signed = [
    { alg: "RS256", kid: "1" },
    { iss: ISSUER, aud: "client", iat: now, exp: now + 600, email_verified: true, ...claims },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
}

// Google's issuer, answered in memory.
vi.stubGlobal("fetch", async (url) => {
  const { pathname } = new URL(url.url ?? url);
  if (pathname === "/keys")
    return Response.json({ keys: [{ ...publicKey.export({ format: "jwk" }), kid: "1", alg: "RS256" }] });
  if (pathname === "/token") return Response.json({ access_token: "a", token_type: "Bearer", id_token: idToken() });
  return Response.json({
    issuer: ISSUER,
    authorization_endpoint: `${ISSUER}/auth`,
    token_endpoint: `${ISSUER}/token`,
    jwks_uri: `${ISSUER}/keys`,
    id_token_signing_alg_values_supported: ["RS256"],
  });
});
afterAll(() => vi.unstubAllGlobals());

const db = await createTestDatabase();
await insertUser(db.orm, { name: "Admin", email: "admin@example.com", serverAdmin: true }, "hash");
const settings = readSettings({
  PUBLIC_URL: "https://lastword.test",
  SECRET_KEY: "k".repeat(32),
  OIDC_ISSUER_URL: ISSUER,
  OIDC_CLIENT_ID: "client",
  OIDC_CLIENT_SECRET: "secret",
  OIDC_ALLOWED_DOMAINS: "example.com,example.org",
});
const sso = await createSso({ db, settings, log: pino({ level: "silent" }) }, settings.oidc);

/** Where the browser is sent afterwards. */
async function signIn(email: string, hd?: string) {
  const { url, cookies } = await sso.leaveToSignIn("/traces", new Headers());
  const asked = new URL(url).searchParams;
  claims = { sub: email, email, hd, nonce: asked.get("nonce") ?? undefined };
  const headers = { cookie: cookies.map((cookie) => cookie.split(";")[0]).join("; ") };
  const back = `${settings.publicUrl}/api/auth/callback/oidc?code=1&state=${asked.get("state")}`;
  return (await sso.callback(new Request(back, { headers }))).headers.get("location");
}

test.each([undefined, "elsewhere.example"])("a Google account on a work address with hd %s is refused", async (hd) => {
  expect(await signIn("personal@example.com", hd)).toContain("error=workspace_not_allowed");
  expect(await findAccount(db, { email: "personal@example.com" })).toBeNull();
});

test("an account of the Workspace gets in, until it is no longer one", async () => {
  expect(await signIn("staff@example.org", "example.com")).toBe("/traces");
  expect(await signIn("staff@example.org", "example.com")).toBe("/traces");
  expect(await signIn("staff@example.org")).toContain("error=workspace_not_allowed");
  expect(await signIn("staff@elsewhere.example", "example.com")).toContain("error=domain_not_allowed");
});

test("a sign-in that cannot be recorded leaves neither account nor session", async () => {
  const sessions = async () => (await db.reader`select from auth_sessions`).count;
  const before = await sessions();
  await db.writer`alter table audit_events add constraint refuse check (actor <> 'new@example.com')`;
  await expect(signIn("new@example.com", "example.com")).rejects.toThrow();
  expect(await findAccount(db, { email: "new@example.com" })).toBeNull();
  expect(await sessions()).toBe(before);
});

import { expect, test } from "vitest";
import { readSettings } from "../runtime/settings";

const OIDC = {
  OIDC_ISSUER_URL: "https://id.example.com/realm/.well-known/openid-configuration",
  OIDC_CLIENT_ID: "id",
  OIDC_CLIENT_SECRET: "secret",
  OIDC_ALLOWED_DOMAINS: "Example.com, @example.org",
};

test("reads single sign-on as people type it", () => {
  expect(readSettings({}).oidc).toBeNull();
  expect(readSettings({ ...OIDC, OIDC_DEFAULT_ROLE: "None" }).oidc).toMatchObject({
    issuer: "https://id.example.com/realm",
    allowedDomains: ["example.com", "example.org"],
    defaultRole: null,
  });
});

test.each([
  [{ OIDC_ALLOWED_DOMAINS: "" }, /also needs OIDC_ALLOWED_DOMAINS/],
  [{ OIDC_ALLOWED_DOMAINS: "*" }, /OIDC_ALLOWED_DOMAINS must be domains/],
  [{ OIDC_ISSUER_URL: "http://id.example.com" }, /OIDC_ISSUER_URL must be an https URL/],
  [{ OIDC_ISSUER_URL: "id.example.com" }, /OIDC_ISSUER_URL must be an https URL/],
  [{ TRUSTED_PROXIES: "true" }, /TRUSTED_PROXIES must be/],
  [{ TRUSTED_PROXIES: "loopback, 0.0.0.0/0" }, /TRUSTED_PROXIES must be/],
])("refuses %j", (given, message) => expect(() => readSettings({ ...OIDC, ...given })).toThrow(message));

import type { OidcSettings } from "./oidc-settings";

const GOOGLE = "accounts.google.com";

export interface Identity {
  email?: string;
  emailVerified?: boolean;
  /** Google's `hd` claim: the Workspace that manages the account. */
  hostedDomain?: unknown;
}

/** Why someone whom the provider vouches for may still not sign in, as a key of the sign-in page's messages. */
export function identityRefusal(
  { issuer, allowedDomains }: Pick<OidcSettings, "issuer" | "allowedDomains">,
  { email = "", emailVerified, hostedDomain }: Identity,
): string | null {
  if (!emailVerified) return "email_not_verified";
  const [, domain = ""] = /^[^@]+@([^@]+)$/.exec(email.toLowerCase()) ?? [];
  if (!allowedDomains.includes(domain)) return "domain_not_allowed";
  // Anyone can make a personal Google account on a work address, and keeps it after the job. Gmail has no Workspace.
  if (new URL(issuer).hostname !== GOOGLE || domain === "gmail.com") return null;
  const isManaged = typeof hostedDomain === "string" && allowedDomains.includes(hostedDomain.toLowerCase());
  return isManaged ? null : "workspace_not_allowed";
}

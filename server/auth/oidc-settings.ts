import { z } from "zod";
import { ROLES, type Role } from "@/lib/access/roles";
import { UserError } from "@/lib/base/user-error";
import { isLoopback } from "../http/loopback";

export interface OidcSettings {
  /** Without a trailing slash. */
  issuer: string;
  clientId: string;
  clientSecret: string;
  allowedDomains: string[];
  /** What a new person gets in the default project. */
  defaultRole: Role | null;
}

const ISSUER_RULE = "must be an https URL, such as https://accounts.google.com";
const DOMAINS_RULE = "must be domains separated by commas, such as example.com,example.org";

export const oidcVariables = z.object({
  OIDC_ISSUER_URL: z
    .url({ protocol: /^https?$/, error: ISSUER_RULE, abort: true })
    .refine((url) => new URL(url).protocol === "https:" || isLoopback(new URL(url).hostname), ISSUER_RULE)
    .transform((url) => url.replace(/\/$/, "").replace(/\/\.well-known\/openid-configuration$/, ""))
    .optional(),
  OIDC_CLIENT_ID: z.string().optional(),
  OIDC_CLIENT_SECRET: z.string().optional(),
  OIDC_ALLOWED_DOMAINS: z
    .string()
    .transform((list) => list.toLowerCase().match(/[^\s,@][^\s,]*/g) ?? [])
    .refine((domains) => domains.length > 0 && domains.every((domain) => z.regexes.domain.test(domain)), DOMAINS_RULE)
    .optional(),
  OIDC_DEFAULT_ROLE: z
    .string()
    .toLowerCase()
    .pipe(z.enum([...ROLES, "none"], `must be one of ${ROLES.join(", ")}, none`))
    .default("viewer"),
});

const NEEDED = ["OIDC_ISSUER_URL", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET", "OIDC_ALLOWED_DOMAINS"] as const;

/** Null when single sign-on is off. */
export function oidcSettings(values: z.infer<typeof oidcVariables>): OidcSettings | null {
  const { OIDC_ISSUER_URL: issuer, OIDC_CLIENT_ID: clientId, OIDC_CLIENT_SECRET: clientSecret } = values;
  const { OIDC_ALLOWED_DOMAINS: allowedDomains, OIDC_DEFAULT_ROLE: role } = values;
  if (issuer && clientId && clientSecret && allowedDomains) {
    return { issuer, clientId, clientSecret, allowedDomains, defaultRole: role === "none" ? null : role };
  }
  const missing = NEEDED.filter((name) => !values[name]);
  if (missing.length === NEEDED.length) return null;
  throw new UserError(`Single sign-on also needs ${missing.join(", ")}.`);
}

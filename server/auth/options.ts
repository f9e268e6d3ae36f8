import type { BetterAuthOptions } from "better-auth";
import { sessions, signInMethods, users, verifications } from "@/db/core/schema/auth";
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from "@/lib/access/types";
import { CLIENT_ADDRESS_HEADER } from "../http/request-facts";
import type { Runtime } from "../runtime/runtime";
import { purposeKey } from "../runtime/secrets";

export type AuthRuntime = Pick<Runtime, "db" | "settings" | "log">;

const SESSION_SECONDS = 14 * 24 * 60 * 60;

/**
 * better-auth keeps passwords, sessions and the OIDC exchange. Its own HTTP routes are not served, but for the OIDC
 * callback, so there is no way to sign up or to sign in around our checks.
 */
export async function authOptions({ db, settings, log }: AuthRuntime): Promise<BetterAuthOptions> {
  const { drizzleAdapter } = await import("better-auth/adapters/drizzle");
  // This variable would win over the option below.
  delete process.env.BETTER_AUTH_TELEMETRY;
  return {
    telemetry: { enabled: false },
    baseURL: settings.publicUrl,
    secret: purposeKey(settings, "sessions").toString("base64url"),
    database: drizzleAdapter(db.orm, {
      provider: "pg",
      transaction: true,
      schema: { user: users, session: sessions, account: signInMethods, verification: verifications },
    }),
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: MIN_PASSWORD_LENGTH,
      maxPasswordLength: MAX_PASSWORD_LENGTH,
    },
    user: { additionalFields: { serverAdmin: { type: "boolean", input: false, defaultValue: false } } },
    // Use does not prolong a session, so someone whom the identity provider has dropped is out within its length.
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    rateLimit: { enabled: false },
    advanced: { cookiePrefix: "lastword", ipAddress: { ipAddressHeaders: [CLIENT_ADDRESS_HEADER] } },
    onAPIError: { errorURL: "/sign-in" },
    logger: {
      level: "error",
      log: (_level, message, ...details) =>
        log.error(
          { err: [message, ...details].find((part) => part instanceof Error) },
          typeof message === "string" ? `Sign-in: ${message}` : "Sign-in failed",
        ),
    },
  };
}

import { deleteResetLinks } from "@/db/access/users";
import type { User } from "@/lib/access/types";
import type { Person } from "./caller";
import { liftGuessLimit } from "./guess-limit";
import { type AuthRuntime, authOptions } from "./options";
import { createSso, type Sso } from "./sso";

/** Made once by the server, so that the pages' bundle needs none of better-auth. Cookies are Set-Cookie values. */
export interface Auth {
  person(headers: Headers): Promise<Person | null>;
  /** Null for a wrong email or password. It has no rate limit: see `limitGuesses`. */
  signIn(email: string, password: string, headers: Headers): Promise<string[] | null>;
  signOut(headers: Headers): Promise<string[]>;
  /** Ends every other session, any reset link and the sign-in lock. Null when the current password is wrong. */
  changePassword(current: string, next: string, headers: Headers): Promise<string[] | null>;
  hashPassword(password: string): Promise<string>;
  sso: Sso | null;
}

const WRONG_PASSWORD = new Set(["INVALID_EMAIL_OR_PASSWORD", "INVALID_PASSWORD", "CREDENTIAL_ACCOUNT_NOT_FOUND"]);

function cookiesOf({ headers }: { headers: Headers }): string[] {
  return headers.getSetCookie();
}

function nullIfWrong(error: { body?: { code?: string } }): null {
  if (WRONG_PASSWORD.has(error.body?.code ?? "")) return null;
  throw error;
}

/** better-auth logs the cause and hides it. The code makes the API answer 503, as for any lost database. */
function sessionUnreadable(): never {
  throw Object.assign(new Error("The session could not be read"), { code: "CONNECTION_FAILED" });
}

export async function createAuth(runtime: AuthRuntime): Promise<Auth> {
  // Local mode never loads it.
  const { betterAuth } = await import("better-auth/minimal");
  const { api, $context } = betterAuth(await authOptions(runtime));
  const { password } = await $context;
  const { oidc } = runtime.settings;
  return {
    person: async (headers) => {
      const found = await api.getSession({ headers }).catch(sessionUnreadable);
      if (!found) return null;
      const { id, name, email, serverAdmin } = found.user as typeof found.user & User;
      return { kind: "person", id, name, email, serverAdmin, sessionId: found.session.id };
    },
    signIn: (email, password, headers) =>
      api.signInEmail({ body: { email, password }, headers, returnHeaders: true }).then(cookiesOf, nullIfWrong),
    signOut: (headers) => api.signOut({ headers, returnHeaders: true }).then(cookiesOf),
    changePassword: (currentPassword, newPassword, headers) =>
      api
        .changePassword({
          body: { currentPassword, newPassword, revokeOtherSessions: true },
          headers,
          returnHeaders: true,
        })
        .then(async (changed) => {
          await deleteResetLinks(runtime.db, changed.response.user.email);
          await liftGuessLimit(runtime.db, changed.response.user.email);
          return cookiesOf(changed);
        }, nullIfWrong),
    hashPassword: password.hash,
    sso: oidc && (await createSso(runtime, oidc)),
  };
}

const EXPIRED = "That sign-in took too long, or began in another browser. Try again.";

const MESSAGES = new Map([
  ["domain_not_allowed", "Your email's domain may not sign in here. Ask an admin for an invitation."],
  [
    "workspace_not_allowed",
    "That Google account is not managed by an organization that may sign in here. Use your work account.",
  ],
  ["email_not_verified", "The identity provider has not verified your email."],
  ["email_not_found", "The identity provider sent no email."],
  ["not_set_up", "This server has no admin yet. Open the link that it printed at start."],
  [
    "account_not_linked",
    "Your email already has an account. Sign in with its password, then connect single sign-on on your account page.",
  ],
  ["email_does_not_match", "The identity provider signed you in with another email than this account's."],
  ["access_denied", "The identity provider refused the sign-in, or it was cancelled."],
  ["state_not_found", EXPIRED],
  ["state_mismatch", EXPIRED],
]);

/** The code comes from the address bar, so it is never shown itself. */
export function ssoErrorMessage(code: unknown): string | null {
  if (typeof code !== "string") return null;
  return MESSAGES.get(code) ?? "Single sign-on failed. The server's log has the cause.";
}

import { findExpiry, presentCredential } from "@/db/access/credentials";
import { getRuntime } from "../runtime/runtime";
import { readAuthorization } from "./bearer";
import { type Caller, LOCAL_CALLER } from "./caller";
import { teamAuth } from "./team-auth";

/** Null for a stranger. Sessions and tokens are read for every request, so ending one holds at once on every copy. */
export async function identify(headers: Headers): Promise<Caller | null> {
  const { db, settings } = getRuntime();
  if (settings.mode === "local") return LOCAL_CALLER;
  const presented = readAuthorization(headers.get("authorization"));
  if (!presented) return teamAuth().person(headers);
  const token = await presentCredential(db, "api_token", presented.hash);
  if (!token?.role) return null;
  const { id, name, role, projectId, projectSlug, expiresAt } = token;
  return { kind: "token", id, name, role, projectId, projectSlug, expiresAt, serverAdmin: false };
}

/** What to tell a caller that `identify` did not know. */
export async function whyUnknown(headers: Headers): Promise<string> {
  const { kind, hash } = readAuthorization(headers.get("authorization")) ?? {};
  if (kind === "ingest_key") return "An ingest key can only send spans. The API takes an API token.";
  const expiry = hash && (await findExpiry(getRuntime().db, hash));
  if (expiry) return `This API token expired at ${expiry.toISOString()}. Create a new one under Settings, API tokens.`;
  if (kind === "api_token") return "This API token is not known, or has been revoked.";
  return "Sign in, or send an API token as `Authorization: Bearer <token>`.";
}

import type { Database } from "../core/connect";

/** Only frees space: whatever reads these tables checks the time itself. */
export async function deleteExpiredAccessRows({ writer: sql }: Database, now: Date): Promise<void> {
  for (const table of ["auth_sessions", "auth_verifications", "access_links", "sign_in_attempts"]) {
    await sql`delete from ${sql(table)} where expires_at < ${now}`;
  }
  await sql`delete from audit_events where time < ${now}::timestamptz - interval '13 months'`;
}

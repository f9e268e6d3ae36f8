import { and, desc, eq, isNull, lt, sql } from "drizzle-orm";
import type { AuditEvent } from "@/lib/access/types";
import type { Database } from "../connect";
import { auditEvents } from "../schema/access";

export type NewAuditEvent = Omit<typeof auditEvents.$inferInsert, "id">;

export interface AuditPage {
  events: AuditEvent[];
  /** The cursor of the next page, or null at the end. */
  next: number | null;
}

export async function insertAuditEvent(db: Database, { projectId = null, ...event }: NewAuditEvent): Promise<void> {
  // The event may be the project's own deletion.
  await db.orm
    .insert(auditEvents)
    .values({ ...event, projectId: sql`(select id from projects where id = ${projectId})` });
}

/** Newest first. A null project lists the server's own events. */
export async function listAuditEvents(
  db: Database,
  projectId: number | null,
  { cursor, limit }: { cursor?: number; limit: number },
): Promise<AuditPage> {
  const owner = projectId === null ? isNull(auditEvents.projectId) : eq(auditEvents.projectId, projectId);
  const rows = await db.orm
    .select()
    .from(auditEvents)
    .where(and(owner, cursor ? lt(auditEvents.id, cursor) : undefined))
    .orderBy(desc(auditEvents.id))
    .limit(limit + 1);
  const events = rows.slice(0, limit);
  return { events, next: (rows.length > limit && events.at(-1)?.id) || null };
}

import { and, desc, eq, isNull, lt, sql } from "drizzle-orm";
import type { AuditEvent } from "@/lib/access/types";
import type { Database, Sql } from "../core/connect";
import { auditEvents } from "../core/schema/access";

export type NewAuditEvent = Omit<typeof auditEvents.$inferInsert, "id">;

export interface AuditPage {
  events: AuditEvent[];
  /** The cursor of the next page, or null at the end. */
  next: number | null;
}

/** `within` is an open transaction of any pool. */
export async function insertAuditEvent(
  db: Database,
  { projectId = null, ...event }: NewAuditEvent,
  within?: Sql,
): Promise<void> {
  // The event may be the project's own deletion.
  const insert = db.orm
    .insert(auditEvents)
    .values({ ...event, projectId: sql`(select id from projects where id = ${projectId})` });
  const { sql: statement, params } = insert.toSQL();
  await (within ? within.unsafe(statement, params as never[]) : insert);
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

/** Nothing else remembers a deleted trace. */
export async function wasTraceDeleted(db: Database, projectId: number, traceId: string): Promise<boolean> {
  const request = sql`lower(${auditEvents.request}) = lower(${`DELETE /api/v1/traces/${traceId}`})`;
  return (await db.orm.$count(auditEvents, and(eq(auditEvents.projectId, projectId), request))) > 0;
}

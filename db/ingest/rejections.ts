import { and, eq, gte, lt, max, sql, sum } from "drizzle-orm";
import { floorTo, HOUR_MS, type TimeWindow } from "@/lib/base/time";
import type { RejectionTotal } from "@/lib/coverage/report";
import type { RejectionCounts, RejectionReason } from "@/lib/otlp/errors";
import type { Database } from "../core/connect";
import { rejections } from "../core/schema/projects";
import type { QueryScope } from "../core/scope";

export async function recordRejections(
  db: Database,
  projectId: number,
  counts: RejectionCounts,
  now: Date,
): Promise<void> {
  const hour = floorTo(now, HOUR_MS);
  const rows = Object.entries(counts)
    .sort()
    .map(([reason, records]) => ({ projectId, hour, reason: reason as RejectionReason, records, lastSeen: now }));
  if (rows.length === 0) return;
  await db.orm
    .insert(rejections)
    .values(rows)
    .onConflictDoUpdate({
      target: [rejections.projectId, rejections.hour, rejections.reason],
      set: { records: sql`${rejections.records} + excluded.records`, lastSeen: now },
    });
}

/** By when they were received, to the hour. */
export function listRejections({ db, project }: QueryScope, { from, to }: TimeWindow): Promise<RejectionTotal[]> {
  return db.orm
    .select({
      reason: rejections.reason,
      records: sum(rejections.records).mapWith(Number),
      lastSeen: max(rejections.lastSeen),
    })
    .from(rejections)
    .where(and(eq(rejections.projectId, project.id), gte(rejections.lastSeen, from), lt(rejections.hour, to)))
    .groupBy(rejections.reason);
}

import { DAY_MS } from "@/lib/base/time";
import { HISTORY_DAYS } from "@/lib/model/project";
import type { Database } from "../core/connect";
import { dropFinishedClosings } from "./closings";

export const DELIVERY_LOG_DAYS = 30;

/** Incidents are kept as long as the hourly rates, whatever the spans' retention. */
export async function pruneAlertHistory(db: Database, now: Date): Promise<void> {
  const sql = db.writer;
  await dropFinishedClosings(db);
  const daysAgo = (days: number): Date => new Date(+now - days * DAY_MS);
  await sql`delete from incidents where resolved_at < ${daysAgo(HISTORY_DAYS)}`;
  await sql`delete from silences where ends_at < ${daysAgo(1)}`;
  // The deliveries of a firing alert say which channels must be told of its end.
  await sql`
    delete from deliveries d where created_at < ${daysAgo(DELIVERY_LOG_DAYS)} and state <> 'pending'
      and not exists (select from alerts a where a.id = d.alert_id and a.resolved_at is null)`;
}

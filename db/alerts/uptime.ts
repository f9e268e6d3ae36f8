import { type Downtimes, downtimesBetween, SHORTEST_DOWNTIME_MS } from "@/lib/alerts/downtime";
import type { TimeWindow } from "@/lib/base/time";
import type { Database } from "../core/connect";

const UPTIMES_KEPT = 200;

/** An uptime that began later than this was noted by a clock that has since been set back. */
function latestStart(now: Date): Date {
  return new Date(+now + SHORTEST_DOWNTIME_MS);
}

/** Says that this copy can take spans in. It goes through ingest's pool, and so fails when that does. */
export async function noteUptime({ writer: sql }: Database, now: Date): Promise<void> {
  const { count } = await sql`
    update uptimes set seen_at = greatest(seen_at, ${now})
    where began_at = (select max(began_at) from uptimes where began_at <= ${latestStart(now)})
      and seen_at >= ${new Date(+now - SHORTEST_DOWNTIME_MS)}`;
  if (count > 0) return;
  await sql`insert into uptimes values (${now}, ${now}) on conflict do nothing`;
  await sql`delete from uptimes where began_at in (select began_at from uptimes order by 1 desc offset ${UPTIMES_KEPT})`;
}

export async function listDowntimes({ writer: sql }: Database, now: Date): Promise<Downtimes> {
  const uptimes = await sql<TimeWindow[]>`
    select began_at as "from", seen_at as "to" from uptimes where began_at <= ${latestStart(now)} order by 1`;
  return downtimesBetween(uptimes, now);
}

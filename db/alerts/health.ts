import { FAILING_AFTER } from "@/lib/alerts/retry";
import type { Database } from "../core/connect";

/** Of all projects together. */
export interface AlertingHealth {
  /** Since the enabled rule that has waited longest was evaluated. 0 without rules. */
  heartbeatSeconds: number;
  rulesInError: number;
  pendingDeliveries: number;
  /** Given up in the last 24 hours. */
  failedDeliveries: number;
  failingChannels: number;
  heldChannels: number;
}

export async function alertingHealth({ reader: sql }: Database, now: Date): Promise<AlertingHealth> {
  const [health] = await sql<[AlertingHealth]>`
    select
      greatest(0, extract(epoch from ${now}::timestamptz - min(coalesce(evaluated_at, created_at))))::float8 as "heartbeatSeconds",
      count(*) filter (where state = 'error')::int as "rulesInError",
      (select count(*)::int from deliveries where state = 'pending') as "pendingDeliveries",
      (select count(*)::int from deliveries where state = 'failed' and ${now}::timestamptz - interval '24 hours' < (attempts -> -1 ->> 'time')::timestamptz) as "failedDeliveries",
      (select count(*)::int from channels where enabled and failures >= ${FAILING_AFTER}) as "failingChannels",
      (select count(*)::int from channels where enabled and held_since is not null) as "heldChannels"
    from alert_rules where enabled`;
  return health;
}

import { findServerRetention, setServerRetention } from "@/db/projects/server-retention";
import { formatCount } from "@/lib/base/format";
import type { Runtime } from "../runtime/runtime";

/** Stores RETENTION_DAYS if this server was given it, and returns the retention in force. */
export async function adoptRetention({ db, settings, log }: Runtime): Promise<number | null> {
  const [stored, asked] = [await findServerRetention(db), settings.askedRetentionDays];
  if (asked === null || asked === stored) return stored;
  await setServerRetention(db, asked);
  log.info({ from: stored, to: asked }, "RETENTION_DAYS changed the stored retention");
  return asked;
}

export function describeRetention(days: number | null): string {
  if (days === null) {
    return "Traces are kept for ever, since the version that stored them did not record its retention. Start once with RETENTION_DAYS to choose one.";
  }
  return `Traces are kept for ${days === 0 ? "ever" : formatCount(days, "day")}, unless a project sets its own retention.`;
}

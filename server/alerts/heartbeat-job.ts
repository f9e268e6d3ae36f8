import { noteUptime } from "@/db/alerts/uptime";
import { HEARTBEAT_MS } from "@/lib/alerts/downtime";
import type { Job } from "../jobs/scheduler";
import type { Runtime } from "../runtime/runtime";

/** Rules take the time without a heartbeat from any copy as downtime. */
export function heartbeatJob({ db, ingest }: Pick<Runtime, "db" | "ingest">): Job {
  return {
    name: "note uptime",
    everyMs: HEARTBEAT_MS,
    run: async (now) => {
      if (await ingest.hasRoom(now)) await noteUptime(db, now);
    },
  };
}

import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import type { Database } from "@/db/core/connect";
import { recordRefusal } from "@/db/ingest/refusals";
import type { Project } from "@/lib/model/project";
import type { RefusalReason } from "@/lib/otlp/refusals";

/** Anyone can be refused, so a flood of refusals must not become one of writes. */
const QUIET_MS = 5000;

/** Keeps the reason for the first-run page. The sender's answer never waits for it. */
export type NoteRefusal = (reason: RefusalReason, project?: Project) => void;

export function refusalNoter(db: Database, log: Logger): NoteRefusal {
  const noted = new LRUCache<string, true>({ max: 1000, ttl: QUIET_MS });
  return (reason, project) => {
    const key = `${reason} ${project?.id}`;
    if (noted.has(key)) return;
    noted.set(key, true);
    recordRefusal(db, project?.id ?? null, reason, new Date()).catch((err: unknown) =>
      log.debug({ err }, "A refusal could not be noted"),
    );
  };
}

import { compactTables } from "@/db/deletion/compact";
import type { Job } from "../jobs/scheduler";
import { databaseDisk, describeFullDisk, hasRoomToDelete } from "../runtime/disk";
import type { Runtime } from "../runtime/runtime";

/** A search for space reads some of every table, so it waits ten times as long as the last one took. */
const PAUSE_FACTOR = 10;
const PAUSE_MS = { least: 5000, most: 60_000 };

/** Logs when the disk fills and when it has room again. In between, gives back the space of what gets deleted. */
export function diskJob({ settings, db, log }: Runtime): Job {
  let [wasFull, searchAt] = [false, 0];
  const freeBytes = async (): Promise<number> => (await databaseDisk(settings))?.freeBytes ?? 0;
  return {
    name: "watch the disk",
    everyMs: 2000,
    run: async (_, stopping) => {
      const disk = await databaseDisk(settings);
      if (!disk) return;
      const { dataDir } = settings;
      if (disk.isFull && !wasFull) log.error({ dataDir }, `${describeFullDisk(disk)} Ingest answers 503`);
      if (wasFull && !disk.isFull) log.info({ dataDir }, "The disk has room again");
      wasFull = disk.isFull;
      const began = performance.now();
      if (!disk.isFull || began < searchAt) return;
      // A connection holds open the part of the log that it last wrote, whose space is then not freed when it is removed.
      void db.reconnect();
      await compactTables(db, freeBytes, async () => !stopping?.aborted && (await hasRoomToDelete(settings))).finally(
        () => {
          const tookMs = performance.now() - began;
          searchAt = performance.now() + Math.min(PAUSE_MS.most, Math.max(PAUSE_MS.least, PAUSE_FACTOR * tookMs));
        },
      );
    },
  };
}

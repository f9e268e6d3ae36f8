import { compactTables } from "@/db/deletion/compact";
import type { Job } from "../jobs/scheduler";
import { databaseDisk, describeFullDisk } from "../runtime/disk";
import type { Runtime } from "../runtime/runtime";

/** A search for space reads some of every table, so it waits ten times as long as the last one took. */
const PAUSE_FACTOR = 10;

/** Logs when the disk fills and when it has room again. In between, gives back the space of what gets deleted. */
export function diskJob({ settings, db, log }: Runtime): Job {
  let [wasFull, searchAt] = [false, 0];
  const freeBytes = async (): Promise<number> => (await databaseDisk(settings))?.freeBytes ?? 0;
  return {
    name: "watch the disk",
    everyMs: 2000,
    run: async () => {
      const disk = await databaseDisk(settings);
      if (!disk) return;
      const { dataDir } = settings;
      if (disk.isFull && !wasFull) log.error({ dataDir }, `${describeFullDisk(disk)} Ingest answers 503`);
      if (wasFull && !disk.isFull) log.info({ dataDir }, "The disk has room again");
      wasFull = disk.isFull;
      const began = performance.now();
      if (!disk.isFull || began < searchAt) return;
      await compactTables(db, freeBytes).finally(() => {
        searchAt = began + PAUSE_FACTOR * (performance.now() - began);
      });
    },
  };
}

import { compactTables, deletionCount } from "@/db/deletion/compact";
import { BYTES_TO_DELETE } from "@/db/embedded/disk-space";
import { MINUTE_MS } from "@/lib/base/time";
import type { Job } from "../jobs/scheduler";
import { databaseDisk, describeFullDisk, hasRoomToDelete } from "../runtime/disk";
import type { Runtime } from "../runtime/runtime";

/** Logs when the disk fills and when it has room again. In between, gives back the space of what gets deleted. */
export function diskJob({ settings, db, log }: Runtime): Job {
  let [wasFull, isOwed, deletions, searchAt] = [false, false, 0, 0];
  const spareBytes = async (): Promise<number> => ((await databaseDisk(settings))?.freeBytes ?? 0) - BYTES_TO_DELETE;

  /** A search reads some of every table. So it runs when a deletion has come to rest, and else once a minute. */
  async function giveBack(stopping: AbortSignal): Promise<void> {
    const before = deletions;
    deletions = await deletionCount(db);
    const isDeleting = deletions !== before;
    isOwed ||= isDeleting;
    const isDue = (isOwed && !isDeleting) || performance.now() >= searchAt;
    // A connection holds open the part of the log that it last wrote, whose space is then not freed when it is removed.
    if (isDue || isDeleting) void db.reconnect();
    if (!isDue) return;
    isOwed = false;
    const mayWrite = async (): Promise<boolean> => {
      isOwed ||= !(await hasRoomToDelete(settings));
      return !isOwed && !stopping.aborted;
    };
    await compactTables(db, spareBytes, mayWrite).finally(() => {
      searchAt = performance.now() + MINUTE_MS;
    });
  }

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
      if (disk.isFull) await giveBack(stopping);
    },
  };
}

import { BYTES_TO_DELETE, type DiskSpace, measureDisk } from "@/db/embedded/disk-space";
import { formatBytes } from "@/lib/base/format";
import { UserError } from "@/lib/base/user-error";
import type { Settings } from "./settings";

/** The embedded database's disk. Null for another Postgres, which does not tell its clients. */
export async function databaseDisk({ databaseUrl, dataDir }: Settings): Promise<DiskSpace | null> {
  return databaseUrl ? null : measureDisk(dataDir);
}

export async function hasRoomToDelete(settings: Settings): Promise<boolean> {
  const disk = await databaseDisk(settings);
  return !disk || disk.freeBytes >= BYTES_TO_DELETE;
}

export function describeFullDisk({ freeBytes, reserveBytes }: DiskSpace): string {
  return `The disk that holds DATA_DIR is full: it has ${formatBytes(freeBytes)} free, and Lastword keeps ${formatBytes(reserveBytes)} in reserve.`;
}

export class FullDiskError extends UserError {}

export async function checkDisk(settings: Settings): Promise<void> {
  const disk = await databaseDisk(settings);
  if (disk?.isFull) throw new FullDiskError(`${describeFullDisk(disk)} Free some space, and try again.`);
}

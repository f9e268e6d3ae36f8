import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { formatBytes } from "@/lib/base/format";

interface FullDiskProps {
  freeBytes: number;
  reserveBytes: number;
  /** What a deletion needs. */
  bytesToDelete: number;
}

export function FullDisk({ freeBytes, reserveBytes, bytesToDelete }: FullDiskProps): ReactNode {
  return (
    <div className="sticky bottom-0 z-30 border-t bg-canvas px-4 py-2">
      <Notice tone="danger">
        <strong className="font-medium">
          The server's disk is full, so new traces are refused and alerts miss them.
        </strong>{" "}
        It has {formatBytes(freeBytes)} free, and needs {formatBytes(reserveBytes)}.{" "}
        {freeBytes < bytesToDelete
          ? `Free some space: even deletions wait until it has ${formatBytes(bytesToDelete)}.`
          : "Free some space, shorten the retention or delete a project."}
      </Notice>
    </div>
  );
}

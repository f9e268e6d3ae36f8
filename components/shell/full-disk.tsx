import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { formatBytes } from "@/lib/base/format";

export function FullDisk({ freeBytes, reserveBytes }: { freeBytes: number; reserveBytes: number }): ReactNode {
  return (
    <div className="sticky bottom-0 z-30 border-t bg-canvas px-4 py-2">
      <Notice tone="danger">
        <strong className="font-medium">
          The server's disk is full, so new traces are refused and alerts miss them.
        </strong>{" "}
        It has {formatBytes(freeBytes)} free, and needs {formatBytes(reserveBytes)}. Free some space, shorten the
        retention or delete a project.
      </Notice>
    </div>
  );
}

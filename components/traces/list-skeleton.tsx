import type { ReactNode } from "react";
import { SkeletonRows } from "@/components/ui/load-states";

export function ListSkeleton(): ReactNode {
  return (
    <div className="flex h-[calc(100dvh-3rem)] overflow-hidden">
      <div className="w-60 border-r bg-surface max-lg:hidden" />
      <div className="flex-1">
        <div className="h-[49px] border-b" />
        <div className="h-41 border-b" />
        <SkeletonRows count={16} />
      </div>
    </div>
  );
}

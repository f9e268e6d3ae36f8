"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useProject } from "@/components/shell/viewer";
import { usePoll } from "@/components/ui/use-json";
import { href } from "@/lib/model/links";

const EVERY_MS = 3000;
const MOST_FOLLOWED = 3;

interface FollowRunProps {
  traceId: string;
  /** How many spans are on screen. Without it, only the run's finish is a change. */
  spanCount?: number;
  /** Without it, the page is read again. */
  onChange?: () => void;
}

/** Watches the row of a run that is running, which is far cheaper than reading its spans again and again. */
export function FollowRun({ traceId, spanCount = Infinity, onChange }: FollowRunProps): null {
  const router = useRouter();
  const url = href("/api/v1/traces", useProject(), { q: traceId });
  usePoll<{ traces: { trace_id: string; running: boolean; span_count: number }[] }>(url, EVERY_MS, ({ traces }) => {
    const row = traces.find(({ trace_id }) => trace_id === traceId);
    if (row && (!row.running || row.span_count > spanCount)) (onChange ?? router.refresh)();
  });
  return null;
}

/** Reads the page again when one of the first few of these runs finishes. */
export function FollowRuns({
  traceIds,
  onChange,
}: { traceIds: string[] } & Pick<FollowRunProps, "onChange">): ReactNode {
  return traceIds
    .slice(0, MOST_FOLLOWED)
    .map((traceId) => <FollowRun key={traceId} traceId={traceId} onChange={onChange} />);
}

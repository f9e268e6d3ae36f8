"use client";

import { useRouter } from "next/navigation";
import { useProject } from "@/components/shell/viewer";
import { usePoll } from "@/components/ui/use-json";
import { href } from "@/lib/model/links";

const EVERY_MS = 3000;

interface FollowRunProps {
  traceId: string;
  /** How many spans are on screen. */
  spanCount: number;
  /** Without it, the page is read again. */
  onChange?: () => void;
}

/** Watches the row of a run that is running, which is far cheaper than reading its spans again and again. */
export function FollowRun({ traceId, spanCount, onChange }: FollowRunProps): null {
  const router = useRouter();
  const url = href("/api/v1/traces", useProject(), { q: traceId });
  usePoll<{ traces: { running: boolean; span_count: number }[] }>(url, EVERY_MS, ({ traces: [row] }) => {
    if (row && (!row.running || row.span_count > spanCount)) (onChange ?? router.refresh)();
  });
  return null;
}

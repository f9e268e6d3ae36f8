"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useTransition } from "react";
import { usePoll } from "@/components/ui/use-json";
import { href } from "@/lib/traces/links";

/** Reloads the page as soon as the project has a trace, however old. */
export function WaitingForSpans({ project }: { project: string }): ReactNode {
  const router = useRouter();
  const url = href("/api/v1/traces", project, { time: { from: new Date(0) } }, { limit: "1" });
  // A new refresh restarts the one under way, so on a slow machine the page would never change.
  const [refreshing, startRefresh] = useTransition();
  usePoll<{ traces: unknown[] }>(url, 1500, ({ traces }) => {
    if (traces.length > 0 && !refreshing) startRefresh(() => router.refresh());
  });
  return (
    <p role="status" className="flex items-center gap-2 text-muted">
      <span className="size-2 rounded-full bg-accent ring-3 ring-accent/20 motion-safe:animate-pulse" />
      Waiting for the first span
    </p>
  );
}

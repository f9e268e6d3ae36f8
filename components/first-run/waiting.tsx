"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { usePoll } from "@/components/ui/use-json";
import { href } from "@/lib/traces/links";

/** Reloads the page as soon as the project has a trace, however old. */
export function WaitingForSpans({ project }: { project: string }): ReactNode {
  const router = useRouter();
  const url = href("/api/v1/traces", project, { time: { from: new Date(0) } }, { limit: "1" });
  usePoll<{ traces: unknown[] }>(url, 1500, ({ traces }) => traces.length > 0 && router.refresh());
  return (
    <p role="status" className="flex items-center gap-2 text-muted">
      <span className="size-2 rounded-full bg-accent ring-3 ring-accent/20 motion-safe:animate-pulse" />
      Waiting for the first span
    </p>
  );
}

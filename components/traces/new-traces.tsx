"use client";

import { ArrowUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePoll } from "@/components/ui/use-json";
import { FollowRuns } from "@/components/waterfall/follow-run";
import { formatCount } from "@/lib/base/format";
import type { Shown } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { rowNoun } from "@/lib/traces/list-state";
import { useList } from "./list-context";

const POLL_MS = 5000;

export interface Seen {
  since: Date;
  /** How many of the traces after `since` the list has already. */
  listed: number;
}

/** New traces wait behind a button, so that rows never move under the pointer. While none wait, running rows follow their runs. */
export function NewTraces({
  since,
  listed,
  show,
  runningIds,
}: Seen & { show: Shown; runningIds: string[] }): ReactNode {
  const { project, filter, reload } = useList();
  const url = href("/api/v1/traces/new", project, filter, { since: since.toISOString(), show });
  const [found, setFound] = useState({ url, count: 0 });
  usePoll<{ count: number }>(url, POLL_MS, ({ count }) => setFound({ url, count: count - listed }));
  if (found.url !== url || found.count <= 0) return <FollowRuns traceIds={runningIds} />;
  return (
    <button
      type="button"
      className="flex h-6 shrink-0 items-center gap-1 rounded-full bg-accent-soft pr-2.5 pl-2 font-medium text-accent text-xs tabular-nums hover:underline"
      onClick={reload}
    >
      <ArrowUp />
      {formatCount(found.count, `new ${rowNoun(filter)}`)}
    </button>
  );
}

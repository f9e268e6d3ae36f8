"use client";

import { ArrowUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { fetchJson, usePoll } from "@/components/ui/use-json";
import { FollowRuns } from "@/components/waterfall/follow-run";
import { formatCount } from "@/lib/base/format";
import type { Shown } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { rowNoun } from "@/lib/traces/list-state";
import { landsInSight, type Seen, type Waiting } from "@/lib/traces/new-traces";
import { useList } from "./list-context";

const POLL_MS = 5000;

interface NewTracesProps {
  seen: Seen;
  show: Shown;
  /** All of the page's runs that are running. */
  runningIds: string[];
}

/** New traces wait behind a button, so that rows never move under the pointer. While none wait, running rows follow their runs. */
export function NewTraces({ seen, show, runningIds }: NewTracesProps): ReactNode {
  const [{ project, filter, change, reload }, router] = [useList(), useRouter()];
  const url = href("/api/v1/traces/new", project, filter, { since: seen.at.toISOString(), show });
  const [found, setFound] = useState<{ url: string; waiting: Waiting }>();

  /** Reading the page again marks all as seen, so that happens unasked only if nothing would go unnoticed. */
  function receive(waiting: Waiting, aRunFinished = false): void {
    const inSight = waiting.earliest.filter(({ trace_id }) => seen.runningIds.includes(trace_id));
    const needsButton = waiting.count > inSight.length;
    setFound(needsButton ? { url, waiting } : undefined);
    if (!needsButton && (aRunFinished || waiting.count > 0)) router.refresh();
  }

  usePoll<Waiting>(url, POLL_MS, receive);
  if (found?.url !== url) {
    const check = (): void =>
      void fetchJson<Waiting>(url).then(
        (waiting) => receive(waiting, true),
        () => {},
      );
    return <FollowRuns traceIds={runningIds} onChange={check} />;
  }

  const listAlone = (): void =>
    change({ filter: { ...filter, newSince: seen.at }, sort: { key: "time", descending: false } });
  return (
    <button
      type="button"
      title="Arrived or ended badly since this list was read"
      className="flex h-6 shrink-0 items-center gap-1 rounded-full bg-accent-soft pr-2.5 pl-2 font-medium text-accent text-xs tabular-nums hover:underline"
      onClick={landsInSight(found.waiting, seen) ? reload : listAlone}
    >
      <ArrowUp />
      {formatCount(found.waiting.count, `new ${rowNoun(filter)}`)}
    </button>
  );
}

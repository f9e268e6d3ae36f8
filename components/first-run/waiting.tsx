"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState, useTransition } from "react";
import { Prose } from "@/components/causes/prose";
import { isShowingImport } from "@/components/import/upload";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Timestamp } from "@/components/ui/timestamp";
import { usePoll } from "@/components/ui/use-json";
import { formatCount, formatNumber } from "@/lib/base/format";
import { href, traceHref, tracesHref } from "@/lib/model/links";
import { type Arrivals, MAX_COUNTED_ARRIVALS } from "@/lib/setup/arrivals";

function OtherTraces({ project, arrivals }: { project: string; arrivals: Arrivals }): ReactNode {
  const { traces, since, newest } = arrivals;
  if (!since) return null;
  const count =
    traces > MAX_COUNTED_ARRIVALS
      ? `More than ${formatNumber(MAX_COUNTED_ARRIVALS)} traces`
      : formatCount(traces, "trace");
  const filter = { time: { from: new Date(since) } };
  return (
    <Notice tone="warning">
      <p>
        <Link href={tracesHref(project, filter)} className="link font-medium">
          {count}
        </Link>{" "}
        arrived, with no model call. Your exporter reaches Lastword, but so far nothing has recorded a call of the
        model's client. The steps below add that.
      </p>
      <ul aria-label="Newest traces" className="mt-1.5 flex flex-col gap-0.5">
        {newest.map(({ traceId, name, service }) => (
          <li key={traceId} className="truncate">
            <Link href={traceHref(project, traceId, null, filter)} className="link">
              {name}
            </Link>
            {service && <span className="text-muted"> from {service}</span>}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

function TurnedAway({ turnedAway }: Pick<Arrivals, "turnedAway">): ReactNode {
  if (turnedAway.length === 0) return null;
  return (
    <Notice tone="warning">
      <ul aria-label="Turned away" className="flex flex-col gap-1.5">
        {turnedAway.map(({ sentence, lastSeen }) => (
          <li key={sentence} className="flex justify-between gap-x-4 max-sm:flex-col">
            <span>
              <Prose text={sentence} />
            </span>
            <Timestamp time={new Date(lastSeen)} className="text-muted" />
          </li>
        ))}
      </ul>
    </Notice>
  );
}

/** Says what has arrived, and reloads the page as soon as that includes a model call, however old. */
export function WaitingForCall({ project, initial }: { project: string; initial: Arrivals }): ReactNode {
  const router = useRouter();
  const [arrivals, setArrivals] = useState(initial);
  // A new refresh restarts the one under way, so on a slow machine the page would never change.
  const [refreshing, startRefresh] = useTransition();
  usePoll<Arrivals>(href("/api/ui/arrivals", project), 1500, (latest) => {
    if (!latest.hasCalls) setArrivals(latest);
    else if (!refreshing && !isShowingImport()) startRefresh(() => router.refresh());
  });
  return (
    <div role="status" className="flex flex-col gap-3">
      <p className="flex items-center gap-2 text-muted">
        <span className="size-2 rounded-full bg-accent ring-3 ring-accent/20 motion-safe:animate-pulse" />
        Waiting for the first model call
      </p>
      <TurnedAway turnedAway={arrivals.turnedAway} />
      {!arrivals.hasCalls && <OtherTraces project={project} arrivals={arrivals} />}
    </div>
  );
}

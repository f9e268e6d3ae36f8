import { Maximize2, X } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { Button, ButtonLink } from "@/components/ui/button";
import { LoadFailure, SkeletonRows } from "@/components/ui/load-states";
import { useJson } from "@/components/ui/use-json";
import { FollowRun } from "@/components/waterfall/follow-run";
import { TraceExplorer } from "@/components/waterfall/trace-explorer";
import { TraceHeading } from "@/components/waterfall/trace-heading";
import { TraceSteps, type TraceStepsProps } from "@/components/waterfall/trace-steps";
import { href } from "@/lib/model/links";
import { listHref } from "@/lib/traces/list-state";
import type { TraceView } from "@/lib/traces/view-types";
import { useList } from "./list-context";

interface TracePanelProps extends TraceStepsProps {
  traceId: string;
  preloaded: TraceView | null;
  onClose: () => void;
}

export function TracePanel({ traceId, preloaded, onClose, ...steps }: TracePanelProps): ReactNode {
  const [list, router] = [useList(), useRouter()];
  const span = useSearchParams().get("span");

  // The trace is fetched once, with the span it was opened on. Later spans fetch only their own detail.
  const [opened, setOpened] = useState({ traceId, span, grown: false });
  if (opened.traceId !== traceId) setOpened({ traceId, span, grown: false });
  const isPreloaded = preloaded?.traceId === traceId && !opened.grown;
  const url = href(`/api/ui/traces/${encodeURIComponent(opened.traceId)}`, list.project, list.filter, {
    span: opened.span,
  });
  const { data, error, loading, retry } = useJson<TraceView>(isPreloaded ? null : url);
  const trace = isPreloaded ? preloaded : (data ?? preloaded);

  function readAgain(): void {
    if (loading) return;
    setOpened({ traceId, span, grown: true });
    retry();
  }

  const pageHref = listHref(list, { span }, `/traces/${encodeURIComponent(traceId)}`);
  useKeys({ expand: () => router.push(pageHref) });

  return (
    <aside
      aria-label="Trace"
      data-panel
      aria-busy={loading}
      className="group/panel fixed inset-y-0 right-0 z-30 flex w-full flex-col bg-canvas max-md:finger-sized md:top-12 md:z-10 md:w-(--panel-width) md:border-line-strong md:border-l"
    >
      <div className="flex border-b pr-2 pb-2.5 pl-4 max-md:flex-col-reverse md:items-start md:gap-3 md:pt-2.5">
        <div className="min-w-0 flex-1">{trace && !error && <TraceHeading trace={trace} level="h2" />}</div>
        <div className="flex items-center gap-0.5 max-md:-ml-3.5">
          <TraceSteps {...steps} />
          <ButtonLink
            variant="ghost"
            size="icon"
            href={pageHref}
            aria-label="Open as a page"
            title="Open as a page"
            className="ml-auto"
          >
            <Maximize2 />
          </ButtonLink>
          <Button variant="ghost" size="icon" aria-label="Close the trace" onClick={onClose}>
            <X />
          </Button>
        </div>
      </div>
      {trace?.running && <FollowRun traceId={trace.traceId} spanCount={trace.spanCount} onChange={readAgain} />}
      {error && <LoadFailure title="This trace could not be opened" message={error} onRetry={retry} />}
      {!error && !trace && <SkeletonRows count={6} />}
      {!error && trace && (
        <div className="flex min-h-0 flex-1 flex-col transition-opacity group-aria-busy/panel:opacity-55 group-aria-busy/panel:delay-150">
          <TraceExplorer key={trace.traceId} trace={trace} layout="stacked" />
        </div>
      )}
    </aside>
  );
}

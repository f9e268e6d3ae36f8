import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { Link } from "@/components/ui/link";
import { LongName } from "@/components/ui/long-name";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount, formatDuration, formatNumber } from "@/lib/base/format";
import { traceTitle } from "@/lib/traces/title";
import type { TraceView } from "@/lib/traces/view-types";
import { ToolLinks } from "./tool-links";

export function TraceHeading({ trace, level: Heading }: { trace: TraceView; level: "h1" | "h2" }): ReactNode {
  const hasTokens = trace.inputTokens !== null || trace.outputTokens !== null;
  return (
    <>
      <div className="flex h-7 items-center gap-2">
        <Heading className="min-w-0 font-semibold text-lg tracking-tight">
          <LongName name={traceTitle(trace)} />
        </Heading>
        <code title={trace.traceId} className="text-faint text-xs max-lg:hidden">
          {trace.traceId.slice(0, 8)}
        </code>
        <CopyButton text={trace.traceId} label="Copy trace id" className="-ml-1.5" />
      </div>
      <p className="flex flex-wrap gap-x-3.5 text-muted text-xs/5 tabular-nums">
        <Timestamp time={new Date(trace.startMs)} />
        {trace.betterName && <LongName name={trace.name} />}
        {trace.service && <span className="truncate">{trace.service}</span>}
        <span>{formatDuration(trace.durationMs)}</span>
        <span>{formatCount(trace.spanCount, "span")}</span>
        <span>{formatCount(trace.callCount, "call")}</span>
        {hasTokens && (
          <span>
            {formatNumber(trace.inputTokens)} tokens in, {formatNumber(trace.outputTokens)} out
          </span>
        )}
        {trace.sessionHref && (
          <Link href={trace.sessionHref} className="link">
            Whole session
          </Link>
        )}
        <ToolLinks links={trace.links} />
      </p>
    </>
  );
}

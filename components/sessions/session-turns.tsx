import clsx from "clsx";
import type { ReactNode } from "react";
import { ImpactNote, TraceOutcomes } from "@/components/traces/trace-outcomes";
import { Badge } from "@/components/ui/badge";
import { endingColor } from "@/components/ui/ending-badge";
import { Link } from "@/components/ui/link";
import { LongName } from "@/components/ui/long-name";
import { outcomeColor } from "@/components/ui/outcome-style";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount, formatDuration, formatNumber, formatSpan } from "@/lib/base/format";
import type { TraceRow } from "@/lib/model/types";
import { type ListState, listHref } from "@/lib/traces/list-state";
import { openingSpanId } from "@/lib/traces/opening-span";
import { traceTitle } from "@/lib/traces/title";

function dotColor({ ending, running, chips, marks, errored }: TraceRow): string {
  if (running) return "var(--color-accent)";
  return ending ? endingColor(ending) : outcomeColor(chips[0] ?? marks[0] ?? (errored ? "failed" : "ok"));
}

function TurnFacts({
  trace: { models, callCount, durationMs, inputTokens, outputTokens },
}: {
  trace: TraceRow;
}): ReactNode {
  const facts = [models.join(", "), formatCount(callCount, "call"), formatDuration(durationMs)];
  return (
    <p className="wrap-anywhere text-faint text-xs/5">
      {facts.filter(Boolean).join(" · ")}
      {(inputTokens !== null || outputTokens !== null) && (
        <span className="max-sm:hidden">{` · ${formatNumber(inputTokens)} tokens in, ${formatNumber(outputTokens)} out`}</span>
      )}
    </p>
  );
}

/** The time from one trace's end to the next one's start, when there is any to speak of. */
function pauseBetween(previous: TraceRow | undefined, trace: TraceRow): string | null {
  const ms = previous ? +trace.startTime - +previous.startTime - previous.durationMs : 0;
  return ms >= 1000 ? `${formatSpan(ms)} later` : null;
}

interface SessionTurnsProps {
  /** The list of the session's traces, which a trace's next and previous then follow. */
  list: ListState;
  traces: TraceRow[];
  /** The trace that the reader came from. */
  currentId: string | null;
}

export function SessionTurns({ list, traces, currentId }: SessionTurnsProps): ReactNode {
  return (
    <ol aria-label="Traces of the session">
      {traces.map((trace, index) => {
        const current = trace.traceId === currentId;
        return (
          <li
            key={trace.traceId}
            id={trace.traceId}
            aria-current={current || undefined}
            className="group/turn relative scroll-mt-40 pb-2 pl-6"
          >
            <span className="absolute top-6 -bottom-4 left-1 border-l group-last/turn:hidden" />
            <span className="absolute top-4 left-0 size-2.25 rounded-full" style={{ background: dotColor(trace) }} />
            <div
              className={clsx(
                "grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 gap-y-0.5 rounded-lg border px-3.5 py-2.5 tabular-nums",
                current && "border-accent/50 bg-accent-soft",
              )}
            >
              <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
                <Link
                  href={listHref(
                    { ...list, cursor: null },
                    { span: openingSpanId(trace, list.filter) },
                    `/traces/${trace.traceId}`,
                  )}
                  className="min-w-0 font-medium hover:text-accent hover:underline"
                >
                  <LongName name={traceTitle(trace)} />
                </Link>
                {current && <Badge tone="accent">You came from here</Badge>}
                <TraceOutcomes project={list.project} filter={list.filter} trace={trace} />
                <ImpactNote filter={list.filter} trace={trace} />
              </div>
              <Timestamp time={trace.startTime} className="justify-self-end text-muted" />
              <TurnFacts trace={trace} />
              <p className="text-right text-faint text-xs/5">{pauseBetween(traces[index - 1], trace)}</p>
            </div>
          </li>
        );
      })}
    </ol>
  );
}

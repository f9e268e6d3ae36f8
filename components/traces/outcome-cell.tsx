import type { ReactNode } from "react";
import { formatNumber } from "@/lib/base/format";
import type { FocusSpan, TraceRow } from "@/lib/model/types";
import { picksSpans } from "@/lib/traces/opening-span";
import { useList } from "./list-context";
import { useRowLink } from "./row-link";
import { ImpactNote, TraceOutcomes } from "./trace-outcomes";

const MAX_BADGES = 2;

function tokensUsed(span: FocusSpan | null): string {
  if (span?.cause !== "output_truncated" || span.outputTokens === null) return "";
  const limit = span.maxTokens === null ? "" : ` / ${formatNumber(span.maxTokens)}`;
  return `${formatNumber(span.outputTokens)}${limit} tokens`;
}

export function OutcomeCell({ trace }: { trace: TraceRow }): ReactNode {
  const { project, filter } = useList();
  const { tabIndex } = useRowLink();
  const note = tokensUsed(picksSpans(filter) ? trace.focus : trace.deciding);
  return (
    <div className="flex items-center gap-1.5">
      <TraceOutcomes project={project} filter={filter} trace={trace} room={MAX_BADGES} tabIndex={tabIndex} />
      {note && trace.focus?.impact !== "repaired" ? (
        <span className="shrink-[1000] truncate text-faint text-xs tabular-nums md:@max-4xl:hidden">{note}</span>
      ) : (
        // Beside an open panel there is no room for it, and the panel states the impact.
        <span className="contents md:@max-2xl:hidden">
          <ImpactNote trace={trace} filter={filter} />
        </span>
      )}
    </div>
  );
}

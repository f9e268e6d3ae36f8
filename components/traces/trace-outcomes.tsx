import type { ReactNode } from "react";
import { EndingBadge } from "@/components/ui/ending-badge";
import { ErrorBadge, OutcomeChip } from "@/components/ui/outcome-chip";
import { IMPACT_LABELS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { causeHref } from "@/lib/model/links";
import { DEFAULT_RANGE, rangeHolding } from "@/lib/model/time-range";
import type { TraceRow } from "@/lib/model/types";
import { ERROR_KIND_LABELS } from "@/lib/outcome/labels";
import { type CauseKey, OUTCOME_INFO } from "@/lib/outcome/names";
import { picksSpans } from "@/lib/traces/opening-span";
import { type RowChip, rowOutcomes } from "@/lib/traces/row-chips";

function labelOf({ outcome, errorKind }: RowChip): string {
  return errorKind ? ERROR_KIND_LABELS[errorKind] : OUTCOME_INFO[outcome].label;
}

interface TraceOutcomesProps {
  project: string;
  filter: TraceFilter;
  trace: TraceRow;
  /** The most badges to draw. Further chips are folded into a count. */
  room?: number;
  tabIndex?: number;
}

/** How a run ended, and then more quietly what else happened in it. */
export function TraceOutcomes({ project, filter, trace, room = Infinity, tabIndex }: TraceOutcomesProps): ReactNode {
  const { lead, chips, unexplained } = rowOutcomes(trace, filter);
  const aside = trace.ending !== null;
  const shown = chips.slice(0, aside ? room - 1 : room);
  const folded = chips.slice(shown.length);

  function fixHref(cause: CauseKey | undefined): string | undefined {
    const span = [trace.focus, trace.deciding].find((known) => known?.cause === cause)?.spanId;
    const time = rangeHolding({ range: DEFAULT_RANGE }, trace.startTime, new Date());
    return cause && causeHref(project, cause, { time }, { trace: trace.traceId, span });
  }

  return (
    <>
      {trace.ending && (
        <EndingBadge
          ending={trace.ending}
          running={trace.running}
          errorKind={lead?.errorKind}
          count={lead?.count}
          href={fixHref(lead?.cause)}
          tabIndex={tabIndex}
        />
      )}
      {unexplained && <ErrorBadge aside={aside} />}
      {shown.map(({ cause, ...chip }) => (
        <OutcomeChip key={labelOf(chip)} {...chip} aside={aside} href={fixHref(cause)} tabIndex={tabIndex} />
      ))}
      {folded.length > 0 && (
        <span className="text-muted text-xs" title={folded.map(labelOf).join(", ")}>
          +{folded.length}
        </span>
      )}
    </>
  );
}

/** Whether a retry repaired the call that a row stands for. That none did is said only where such calls were asked for. */
export function ImpactNote({
  trace: { focus, running },
  filter,
}: Pick<TraceOutcomesProps, "trace" | "filter">): ReactNode {
  if (!focus?.impact || (focus.impact === "final" && (running || !picksSpans(filter)))) return null;
  return (
    <span title={IMPACT_LABELS[focus.impact]} className="shrink-[1000] truncate text-faint text-xs">
      {focus.impact === "final" ? "not retried" : "repaired"}
    </span>
  );
}

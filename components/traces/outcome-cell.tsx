import type { ReactNode } from "react";
import { ImpactNote } from "@/components/ui/impact-note";
import { ErrorBadge, OutcomeChip } from "@/components/ui/outcome-chip";
import { formatNumber } from "@/lib/base/format";
import { causeHref } from "@/lib/model/links";
import type { TraceRow } from "@/lib/model/types";
import { OUTCOME_INFO } from "@/lib/outcome/names";
import { type RowChip, rowChips } from "@/lib/traces/row-chips";
import { useList } from "./list-context";
import { useRowLink } from "./row-link";

const MAX_CHIPS = 2;

function evidence({ focus }: TraceRow): string {
  if (focus?.cause !== "output_truncated" || focus.outputTokens === null) return "";
  const limit = focus.maxTokens === null ? "" : ` / ${formatNumber(focus.maxTokens)}`;
  return `${formatNumber(focus.outputTokens)}${limit} tokens`;
}

export function OutcomeCell({ trace }: { trace: TraceRow }): ReactNode {
  const { project, filter } = useList();
  const { tabIndex } = useRowLink();
  const chips = rowChips(trace, filter);
  const folded = chips.slice(MAX_CHIPS);
  const note = evidence(trace);
  const unexplained = trace.errored && chips.every(({ outcome }) => outcome === "not_reported");

  function fixHref({ cause }: RowChip): string | undefined {
    const span = trace.focus?.cause === cause ? trace.focus?.spanId : null;
    return cause && causeHref(project, cause, {}, { trace: trace.traceId, span });
  }

  return (
    <div className="flex items-center gap-1.5">
      {unexplained && <ErrorBadge />}
      {chips.slice(0, MAX_CHIPS).map((chip) => (
        <OutcomeChip
          key={chip.outcome}
          outcome={chip.outcome}
          errorKind={chip.errorKind}
          count={chip.count}
          href={fixHref(chip)}
          tabIndex={tabIndex}
        />
      ))}
      {folded.length > 0 && (
        <span
          className="text-muted text-xs"
          title={folded.map(({ outcome }) => OUTCOME_INFO[outcome].label).join(", ")}
        >
          +{folded.length}
        </span>
      )}
      {note && <span className="truncate text-faint text-xs tabular-nums">{note}</span>}
      {/* Beside an open panel the cell has room for one note, and the panel states the impact. */}
      <span className={note ? "contents md:@max-2xl:hidden" : "contents"}>
        <ImpactNote focus={trace.focus} />
      </span>
    </div>
  );
}

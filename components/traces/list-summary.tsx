import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { UnreportedNote } from "@/components/coverage/unreported-note";
import { Link } from "@/components/ui/link";
import { soleCause } from "@/lib/traces/filter-terms";
import { formatCount, formatPercent } from "@/lib/traces/format";
import { causeHref } from "@/lib/traces/links";
import type { ListState } from "@/lib/traces/list-state";

interface ListSummaryProps {
  state: ListState;
  traces: number;
  /** Calls that pass the whole filter. */
  matching: number;
  /** Calls before the filter on how they ended. */
  calls: number;
  notReported: number;
}

export function ListSummary({
  state: { project, filter },
  traces,
  matching,
  calls,
  notReported,
}: ListSummaryProps): ReactNode {
  const cause = soleCause(filter);
  const byEnding = [filter.outcome, filter.cause, filter.error_kind, filter.impact].some((values) => values.length > 0);
  return (
    <div className="flex min-w-0 flex-wrap items-baseline gap-x-3 gap-y-0.5 tabular-nums">
      <h2 aria-live="polite" className="font-semibold text-base">
        {`${formatCount(matching, "call")} in ${formatCount(traces, "trace")}`}
      </h2>
      {byEnding && calls > 0 && (
        <span className="text-muted">{`${formatPercent(matching / calls)} of ${formatCount(calls, "call")}`}</span>
      )}
      {!filter.outcome.includes("not_reported") && (
        <UnreportedNote project={project} filter={filter} notReported={notReported} calls={calls} />
      )}
      {cause && (
        <Link
          href={causeHref(project, cause, filter)}
          className="inline-flex items-center gap-1 font-medium text-accent hover:underline"
        >
          How to fix
          <ArrowRight />
        </Link>
      )}
    </div>
  );
}

import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { UnreportedNote } from "@/components/coverage/unreported-note";
import { Link } from "@/components/ui/link";
import { formatCount, formatNumber, formatPercent } from "@/lib/base/format";
import { IMPACT_LABELS, IMPACTS } from "@/lib/model/dimensions";
import { soleCause } from "@/lib/model/filter-terms";
import { causeHref } from "@/lib/model/links";
import { type ListState, listHref } from "@/lib/traces/list-state";

interface ListSummaryProps {
  state: ListState;
  traces: number;
  /** Calls that pass the whole filter. */
  matching: number;
  /** Calls before the filter on how they ended. */
  calls: number;
  notReported: number;
  /** Null unless the list is filtered by how spans ended. */
  endings: { final: number; repaired: number; steps: number } | null;
}

/** Offers the two halves of a list of bad endings, unless one has been chosen. */
function ImpactSplit({ state, endings }: Pick<ListSummaryProps, "state" | "endings">): ReactNode {
  if (!endings || state.filter.impact.length > 0) return null;
  return IMPACTS.filter((impact) => endings[impact] > 0).map((impact) => (
    <Link
      key={impact}
      href={listHref({ ...state, filter: { ...state.filter, impact: [impact] }, cursor: null })}
      className="text-muted underline decoration-line-strong underline-offset-3 hover:text-accent"
    >
      {`${formatNumber(endings[impact])} ${IMPACT_LABELS[impact].toLowerCase()}`}
    </Link>
  ));
}

export function ListSummary({ state, endings, traces, matching, calls, notReported }: ListSummaryProps): ReactNode {
  const { project, filter } = state;
  const cause = soleCause(filter);
  const steps = endings?.steps ?? 0;
  return (
    <div className="flex min-w-0 flex-wrap items-baseline gap-x-3 gap-y-0.5 tabular-nums">
      <h2 aria-live="polite" className="font-semibold text-base">
        {`${formatCount(matching, "call")} in ${formatCount(traces, "trace")}`}
      </h2>
      {steps > 0 && <span className="font-medium">{formatCount(steps, "failed step")}</span>}
      {endings && calls > 0 && (matching > 0 || steps === 0) && (
        <span className="text-muted">{`${formatPercent(matching / calls)} of ${formatCount(calls, "call")}`}</span>
      )}
      <ImpactSplit state={state} endings={endings} />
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

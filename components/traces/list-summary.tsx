import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { UnreportedNote } from "@/components/coverage/unreported-note";
import { Link } from "@/components/ui/link";
import { formatCount, formatNumber } from "@/lib/base/format";
import { IMPACT_LABELS, IMPACTS } from "@/lib/model/dimensions";
import { tracesWith } from "@/lib/model/facets";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { causeHref, href } from "@/lib/model/links";
import { manyUnreported } from "@/lib/model/rates";
import { type RunCounts, shareOfRuns } from "@/lib/model/runs";
import type { TraceCounts } from "@/lib/model/types";
import { UNKNOWN_ENDINGS } from "@/lib/model/unknown";
import { formatShare, formatShareOf, type Proportion, shareOf } from "@/lib/stats/proportion";
import { listFix } from "@/lib/traces/ending-fix";
import { type ListState, listHref } from "@/lib/traces/list-state";

interface SummaryProps {
  state: ListState;
  counts: TraceCounts;
}

function Summary({ state, title, children }: { state: ListState; title: string; children: ReactNode }): ReactNode {
  const { project, filter } = state;
  const cause = listFix(filter);
  return (
    <div className="flex min-w-0 flex-wrap items-baseline gap-x-3 gap-y-0.5 tabular-nums">
      <h2 aria-live="polite" className="font-semibold text-base">
        {title}
      </h2>
      {children}
      {cause && (
        <Link
          href={causeHref(project, cause, { ...filter, ending: [] })}
          className="inline-flex items-center gap-1 font-medium text-accent hover:underline"
        >
          How to fix
          <ArrowRight />
        </Link>
      )}
    </div>
  );
}

function Narrower({
  state,
  to,
  children,
}: {
  state: ListState;
  to: Partial<TraceFilter>;
  children: string;
}): ReactNode {
  return (
    <Link
      href={listHref({ ...state, filter: { ...state.filter, ...to }, cursor: null })}
      className="text-muted underline decoration-line-strong underline-offset-3 hover:text-accent"
    >
      {children}
    </Link>
  );
}

function BadRuns({ state, counts }: SummaryProps): ReactNode {
  const bad = tracesWith(counts.facets.ending, "bad");
  if (bad === 0) return null;
  return <Narrower state={state} to={{ ending: ["bad"] }}>{`${formatCount(bad, "run")} ended badly`}</Narrower>;
}

interface CallSummaryProps extends SummaryProps {
  /** Calls that pass the whole filter, of those before the filter on how they ended. */
  share: Proportion;
  unknown: Proportion;
  /** Null unless the list is filtered by how spans ended. */
  endings: { final: number; repaired: number; steps: number } | null;
}

/** Offers the two halves of a list of bad calls, unless one has been chosen. */
function ImpactSplit({ state, endings }: Pick<CallSummaryProps, "state" | "endings">): ReactNode {
  if (!endings || state.filter.impact.length > 0) return null;
  return IMPACTS.filter((impact) => endings[impact] > 0).map((impact) => (
    <Narrower key={impact} state={state} to={{ impact: [impact] }}>
      {`${formatNumber(endings[impact])} ${IMPACT_LABELS[impact].toLowerCase()}`}
    </Narrower>
  ));
}

export function CallSummary({ state, counts, endings, share, unknown }: CallSummaryProps): ReactNode {
  const { bad: matching, total: calls } = share;
  const { project, filter } = state;
  const steps = endings?.steps ?? 0;
  return (
    <Summary state={state} title={`${formatCount(matching, "call")} in ${formatCount(counts.total, "trace")}`}>
      {steps > 0 && <span className="font-medium">{formatCount(steps, "failed step")}</span>}
      {endings && calls > 0 && (matching > 0 || steps === 0) && (
        <span className="text-muted">{formatShareOf(share, "call")}</span>
      )}
      {endings ? <ImpactSplit state={state} endings={endings} /> : <BadRuns state={state} counts={counts} />}
      {!filter.outcome.includes("not_reported") && (
        <UnreportedNote project={project} filter={filter} unknown={unknown} />
      )}
    </Summary>
  );
}

/** `all` is the finished runs before the filters on how they ended. */
export function RunSummary({
  state,
  counts,
  all,
}: SummaryProps & { all: RunCounts & { share?: Proportion } }): ReactNode {
  const { project, filter } = state;
  const unknown = shareOfRuns(all, UNKNOWN_ENDINGS);
  const everyEnding = filter.ending.includes("any");
  return (
    <Summary state={state} title={formatCount(counts.total, "run")}>
      {all.runs > 0 && !(everyEnding && counts.total === all.runs) && (
        <span className="text-muted">
          {formatShareOf(all.share ?? { bad: counts.total, total: all.runs }, "finished run")}
        </span>
      )}
      {everyEnding && <BadRuns state={state} counts={counts} />}
      {manyUnreported(shareOf(unknown), 1) && (
        <Link
          href={href("/coverage", project, denominatorOf(filter))}
          className="text-faint underline decoration-dotted underline-offset-3 hover:text-ink"
        >
          {`${formatShare(unknown)} of runs have an unknown ending`}
        </Link>
      )}
    </Summary>
  );
}
